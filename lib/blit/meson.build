core_sources += files(
    'buffers.c', 'engine.c', 'fence.c', 'job.c', 'map.c', 'overlap.c', 'ring.c', 'runner.c',
    'transfer.c', 'host/cpus.c', 'host/pool.c', 'host/run.c',
)
