appId: org.bianet.studio
directories:
  app: release/app
  output: release/installers
icon: release/icon.png
# The service runs in a real Node, which cannot read an archive.
asar: false
npmRebuild: false
extraResources:
  - from: release/runtime
    to: .
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableCookieEncryption: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
linux:
  target: AppImage
  category: Science
win:
  target: nsis
mac:
  target: dmg
  category: public.app-category.graphics-design
