if not tegula_compiler.found()
    subdir_done()
endif

compiler_rig = static_library('compiler-rig', 'random_kernel.c', 'rig.c', dependencies: [test_support, tegula_compiler])
foreach name : ['build', 'cache', 'form', 'kernels', 'math', 'widening']
    program = executable(
        name, name + '.c',
        link_with: compiler_rig,
        objects: name == 'form' ? compiler_module.extract_all_objects(recursive: true) : [],
        link_args: name == 'cache' ? '-Wl,--wrap=posix_spawnp,--wrap=writev' : [],
        dependencies: [test_support, tegula_compiler, cc.find_library('m'), name == 'form' ? llvm : []],
    )
    test(
        'compiler-' + name, program,
        suite: 'driver',
        env: {
            'TEGULA_LLVM_MODULE': compiler_module.full_path(),
            # The leak checker may misjudge the size of a loaded library's thread-local storage.
            'ASAN_OPTIONS': 'intercept_tls_get_addr=0',
            'TSAN_OPTIONS': 'ignore_noninstrumented_modules=1 atexit_sleep_ms=0',
        },
        depends: compiler_module,
        timeout: 600,
    )
endforeach
