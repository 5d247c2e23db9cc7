core_sources += files(
    'buffers.c', 'engine.c', 'fence.c', 'job.c', 'map.c', 'overlap.c', 'ring.c', 'runner.c',
    'sides.c', 'transfer.c', 'host/cpus.c', 'host/pool.c', 'host/run.c',
)
core_headers += 'job.h'
core_sources += files('dmabuf.c', 'frame.c', 'kernel/launch.c')
core_headers += ['dmabuf.h', 'kernel.h']

fs = import('fs')
kernel_text = fs.read('kernel/arguments.h') + fs.read('kernel/copy.cl')
kernel_text = kernel_text.replace('\\', '\\\\').replace('\n', '\\n')
kernel_source = configuration_data()
kernel_source.set_quoted('TG_KERNEL_SOURCE', kernel_text)
configure_file(output: 'kernel_source.h', configuration: kernel_source)
