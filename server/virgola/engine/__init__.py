"""From a document to its findings: caching, batching, and the writer's overrulings."""
