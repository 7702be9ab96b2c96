import '@fontsource-variable/inter/wght.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { useNotices } from './stores/notices';
import './style.css';

const app = createApp(App).use(createPinia());
// Whatever fails without a state of its own still reaches the user.
app.config.errorHandler = (error): void => useNotices().fail(error);
addEventListener('unhandledrejection', ({ reason }) => useNotices().fail(reason));
app.mount('#app');
