# libm is the oracle for colours, and the two sets of headers for format numbers.
oracles = [cc.find_library('m', required: false)]
foreach name, macro : { 'OpenCL-Headers': 'HAVE_OPENCL_HEADERS', 'libdrm': 'HAVE_DRM_HEADERS' }
    found = dependency(name, required: false)
    if found.found()
        oracles += declare_dependency(
            compile_args: '-D' + macro,
            dependencies: found.partial_dependency(compile_args: true, includes: true),
        )
    endif
endforeach

foreach name : ['color', 'format', 'layout', 'layout_properties', 'layout_vectors', 'state']
    program = executable(name, name + '.c', dependencies: [tegula, test_support, oracles])
    test(name, program, suite: 'core', timeout: 600)
endforeach
