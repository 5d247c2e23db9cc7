check = dependency(
    'check',
    required: wanted['tests'],
    default_options: ['default_library=static', 'warning_level=0', 'werror=false'],
)
if not check.found()
    subdir_done()
endif

# A suite is one program: it defines test_suite(), and this library supplies main().
test_support = declare_dependency(
    link_with: static_library(
        'test-support', 'support/guarded.c', 'support/main.c', 'support/vectors.c',
        c_args: [
            '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data'),
            '-DTEST_CACHE="@0@"'.format(meson.current_build_dir() / 'cache'),
            '-DTEST_SANITIZED=@0@'.format(get_option('b_sanitize') != 'none'),
            '-DTEST_EMULATED=@0@'.format(meson.is_cross_build()),
        ],
        dependencies: check,
    ),
    include_directories: include_directories('.'),
    dependencies: check,
)

failing_args = '-Wl,--wrap=' + ',--wrap='.join('''
    aligned_alloc asprintf calloc malloc memfd_create mmap64 open_memstream posix_memalign
    pthread_create realloc reallocarray strdup strndup tsearch vasprintf
'''.split())
failing = declare_dependency(sources: files('support/failing.c'), link_args: failing_args)

subdir('sim')
subdir('status')
subdir('tiling')
subdir('surface')
subdir('blit')
subdir('frames')
subdir('blit/i915')
if png.found()
    subdir('tools')
endif
subdir('opencl')
subdir('opencl/compiler')
subdir('manual')
subdir('fuzz')
