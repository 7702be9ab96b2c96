import { defineStore } from 'pinia';
import { ref } from 'vue';
import { messageOf } from '../service/client';

export interface Notice {
  id: number;
  message: string;
  isError: boolean;
}

export const useNotices = defineStore('notices', () => {
  const notices = ref<Notice[]>([]);
  let nextId = 0;

  function dismiss(id: number): void {
    notices.value = notices.value.filter((notice) => notice.id !== id);
  }

  function dismissHints(): void {
    notices.value = notices.value.filter(({ isError }) => isError);
  }

  function tell(message: string, isError = false): void {
    const id = nextId++;
    notices.value = [
      ...notices.value.filter((notice) => notice.message !== message).slice(-2),
      { id, message, isError },
    ];
    setTimeout(() => dismiss(id), isError ? 12_000 : 4000);
  }

  return { notices, tell, dismiss, dismissHints, fail: (error: unknown): void => tell(messageOf(error), true) };
});
