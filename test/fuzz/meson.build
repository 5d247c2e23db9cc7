# Without -Dfuzz the targets are only compiled, so that they keep up with the code.
fuzzers = {'drm': [tegula], 'surface': [tegula], 'transfer': [tegula]}
if png.found()
    fuzzers += {'command': [tool_commands]}
endif
if tegula_compiler.found()
    fuzzers += {'binary': [tegula_compiler], 'options': [tegula_compiler]}
endif

fuzz_programs = []
foreach name, dependencies : fuzzers
    fuzz_programs += build_target(
        name, name + '.c',
        target_type: get_option('fuzz') ? 'executable' : 'static_library',
        c_args: '-DVERSION="fuzz"',
        include_directories: private_include,
        dependencies: dependencies,
        link_args: '-fsanitize=fuzzer',
    )
endforeach
alias_target('fuzzers', fuzz_programs, tegula_compiler.found() ? [compiler_module] : [])
