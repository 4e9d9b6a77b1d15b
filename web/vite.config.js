import { defineConfig } from 'vite';

// The server gives the page under a path that holds its token, so every address is relative.
export default defineConfig({
  base: './',
  build: {
    target: 'es2022',
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rollupOptions: { output: { entryFileNames: 'studio.js', assetFileNames: 'studio[extname]' } },
  },
});
