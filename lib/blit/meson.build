core_sources += files(
    'buffers.c', 'dispatch.c', 'dmabuf.c', 'engine.c', 'fence.c', 'frame.c', 'job.c', 'map.c',
    'overlap.c', 'ring.c', 'runner.c', 'sides.c', 'transfer.c',
    'host/cpus.c', 'host/fold.c', 'host/pool.c', 'host/run.c', 'kernel/launch.c',
)

fs = import('fs')
kernel_text = fs.read('kernel/arguments.h') + fs.read('kernel/copy.cl')
kernel_text = kernel_text.replace('\\', '\\\\').replace('\n', '\\n')
kernel_source = configuration_data()
kernel_source.set_quoted('TG_KERNEL_SOURCE', kernel_text)
configure_file(output: 'kernel_source.h', configuration: kernel_source)
