import "@tidemark/client/opfs-worker";
