core_sources += files(
    'copy.c', 'fetch.c', 'isa.c', 'isa/portable.c', 'pattern.c', 'recode.c', 'stencil.c',
)

if host_machine.cpu_family() == 'aarch64'
    core_sources += files('isa/neon.c')
elif host_machine.cpu_family() == 'x86_64'
    # Each instruction set's flags reach its own file alone.
    foreach name, isa : {
        'sse2': ['sse.c', []],
        'sse41': ['sse.c', ['-msse4.1']],
        'avx2': ['avx2.c', ['-mavx2', '-mbmi2', '-mf16c']],
        'avx512': ['avx512.c', ['-mavx512bw', '-mavx512vl', '-mbmi2']],
    }
        core_objects += static_library(
            name, 'isa' / isa[0],
            c_args: [isa[1], '-DTG_WALKER=tg_walker_' + name],
            include_directories: [public_include, private_include],
            gnu_symbol_visibility: 'hidden',
            pic: true,
        ).extract_all_objects(recursive: false)
    endforeach
endif
