# The compiler has two halves. The driver links `tegula_compiler`, which loads the half that needs
# LLVM when a program is first linked. That module lies at compiler/ below the driver's directory.
tegula_compiler = dependency('', required: false)
compiler_required = wanted['driver'].require(
    host_machine.cpu_family() in ['x86_64', 'aarch64'],
    error_message: 'the driver loads machine code only for x86-64 and AArch64',
)

llvm_config = find_program(
    get_option('llvm_config') != '' ? [get_option('llvm_config')]
        : ['llvm-config-22', 'llvm-config-21', 'llvm-config-20', 'llvm-config-19', 'llvm-config'],
    version: ['>= 19', '< 23'], required: compiler_required,
)
xxhash = dependency('libxxhash', version: '>= 0.8', required: compiler_required)
compiler_headers = dependency('OpenCL-Headers', required: compiler_required)
if not llvm_config.found() or not xxhash.found() or not compiler_headers.found()
    subdir_done()
endif
llvm_facts = run_command(llvm_config, '--version', '--bindir', '--includedir', '--libdir', check: true)
llvm_facts = llvm_facts.stdout().split('\n')
llvm_major = llvm_facts[0].split('.')[0]
clang = find_program(llvm_facts[1] / 'clang', required: compiler_required)
llvm_link = find_program(llvm_facts[1] / 'llvm-link', required: compiler_required)
libclc = get_option('libclc')
if not fs.is_file(libclc) and compiler_required.enabled()
    error('libclc is not at @0@: give the path of its nvptx64--.bc as -Dlibclc'.format(libclc))
endif
if not clang.found() or not llvm_link.found() or not fs.is_file(libclc)
    subdir_done()
endif
llvm = declare_dependency(
    compile_args: ['-isystem', llvm_facts[2]],
    dependencies: cc.find_library('LLVM-' + llvm_major, dirs: llvm_facts[3]),
)
# The cache's keys hold this file's build id. The link to it is only in the development package.
llvm_library = run_command('realpath', llvm_facts[3] / 'libLLVM-@0@.so'.format(llvm_major), check: true)
llvm_library = llvm_library.stdout().strip()

# OpenCL C that becomes part of the module: the builtins, and the CPU's form of the primitives.
opencl_c_libraries = {
    'builtins': [
        'builtins/arc.cl', 'builtins/atomic.cl', 'builtins/common.cl', 'builtins/convert.cl',
        'builtins/copy.cl', 'builtins/directed.cl', 'builtins/exponential.cl', 'builtins/gamma.cl',
        'builtins/gaps.cl', 'builtins/image.cl', 'builtins/image_sample.cl',
        'builtins/instructions.cl', 'builtins/logarithm.cl', 'builtins/native.cl',
        'builtins/remainder.cl', 'builtins/root.cl', 'builtins/scale.cl', 'builtins/special.cl',
        'builtins/trigonometry.cl', 'builtins/work_item.cl',
    ],
    'cpu_library': ['cpu/element.cl', 'cpu/group.cl', 'cpu/row.cl', 'cpu/texel.cl'],
    'gen_library': [
        'gen/library/image.cl', 'gen/library/items.cl', 'gen/library/math.cl', 'gen/library/printf.cl',
    ],
}
opencl_c = generator(
    clang,
    arguments: [
        '-cc1', '-triple', 'nvptx64--', '-cl-std=CL3.0', '-finclude-default-header',
        '-fdeclare-opencl-builtins', '-cl-ext=-__opencl_c_generic_address_space',
        '-cl-ext=-__opencl_c_pipes,-__opencl_c_device_enqueue,+cl_khr_fp64,+__opencl_c_fp64',
        '-cl-ext=+__opencl_c_images,+__opencl_c_read_write_images',
        '-cl-ext=+__opencl_c_3d_image_writes,+cl_khr_3d_image_writes',
        '-O2', '-fno-unroll-loops', '-relaxed-aliasing', '-no-enable-noundef-analysis',
        '-ffp-contract=off', '-discard-value-names', '-Wall', '-emit-llvm-bc',
        '-dependency-file', '@DEPFILE@', '-MT', '@OUTPUT@', '-o', '@OUTPUT@', '@INPUT@',
    ],
    output: '@BASENAME@.bc',
    depfile: '@BASENAME@.d',
)
bitcodes = {'libclc': files(libclc)}
foreach name, sources : opencl_c_libraries
    bitcodes += {name: custom_target(
        input: opencl_c.process(sources),
        output: name + '.bc',
        command: [llvm_link, '-o', '@OUTPUT@', '@INPUT@'],
    )}
endforeach
bitcodes += {'gen_builtins': custom_target(
    input: [bitcodes['builtins'], bitcodes['gen_library']],
    output: 'gen_builtins.bc',
    command: [llvm_link, '-o', '@OUTPUT@', '@INPUT0@', '--override', '@INPUT1@'],
)}
embedded = {}
foreach name, file : bitcodes + {'image_access': files('builtins/image_access.h')}
    embedded += {name: custom_target(
        input: ['llvm/embed.S', file],
        output: name + '.o',
        command: [
            cc.cmd_array(), '-c', '-DNAME=tg_' + name, '-DPATH="@INPUT1@"', '-o', '@OUTPUT@',
            '@INPUT0@',
        ],
    )}
endforeach

compiler_args = [
    '-DTG_COMPILER_VERSION="Tegula @0@, LLVM @1@"'.format(meson.project_version(), llvm_major),
]
compiler_include = [public_include, common_include]
compiler_module = shared_module(
    'tegula-llvm',
    files(
        'llvm/describe.c', 'llvm/ir.c', 'llvm/link.c', 'llvm/table.c', 'llvm/unit.c',
        'passes/builtins.c', 'passes/check.c', 'passes/division.c', 'passes/flags.c',
        'passes/inline.c', 'passes/kernels.c', 'passes/locals.c', 'passes/printf.c',
        'passes/size.c', 'passes/tables.c',
        'widen/addresses.c', 'widen/bitcasts.c', 'widen/calls.c', 'widen/choices.c',
        'widen/control.c',
        'widen/copies.c', 'widen/divergence.c', 'widen/graph.c', 'widen/instructions.c',
        'widen/parts.c', 'widen/privates.c', 'widen/runs.c', 'widen/widen.c',
        'cpu/arguments.c', 'cpu/arithmetic.c', 'cpu/barriers.c', 'cpu/frame.c', 'cpu/generate.c',
        'cpu/images.c', 'cpu/lanes.c', 'cpu/memory.c', 'cpu/primitives.c', 'cpu/scatter.c',
        'cpu/small_arrays.c', 'cpu/specialise.c', 'cpu/sums.c', 'cpu/waits.c',
        'gen/allocate.c', 'gen/coalesce.c', 'gen/constants.c', 'gen/dead.c', 'gen/divide.c',
        'gen/emit.c', 'gen/encode.c', 'gen/flags.c', 'gen/forward.c', 'gen/generate.c',
        'gen/hazards.c', 'gen/integer.c', 'gen/intrinsics.c', 'gen/lines.c', 'gen/list.c',
        'gen/logic.c', 'gen/memory.c', 'gen/merge.c', 'gen/narrow.c', 'gen/opcodes.c',
        'gen/payload.c', 'gen/primitives.c', 'gen/program.c', 'gen/real.c', 'gen/resources.c',
        'gen/select.c', 'gen/send.c', 'gen/spill.c', 'gen/split.c', 'gen/unroll.c',
        'gen/validate.c', 'gen/values.c',
    ),
    embedded['libclc'], embedded['builtins'], embedded['gen_builtins'], embedded['cpu_library'],
    c_args: compiler_args,
    include_directories: compiler_include,
    dependencies: [llvm, compiler_headers, threads],
    link_args: [
        '-Wl,--build-id', '-Wl,--version-script=' + meson.current_source_dir() / 'llvm/exports.map',
    ],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: get_option('libdir') / 'tegula' / 'compiler',
    install_rpath: llvm_facts[3],
)

tegula_compiler = declare_dependency(
    link_with: static_library(
        'tegula-compiler',
        'backend.c', 'exit.c', 'build.c', 'clang.c', 'language.c', 'module.c', 'options.c', 'variant.c',
        'words.c', 'cpu/load.c', 'cpu/relocate.c', 'pack.c',
        '../cpu/launch.c', '../cpu/launch_groups.c', '../cpu/launch_image.c', 'printf_format.c',
        'cache/cache.c', 'cache/digest.c', 'cache/includes.c', 'cache/store.c', 'gen/compile.c',
        embedded['image_access'],
        c_args: compiler_args + [
            '-DTG_CLANG="@0@"'.format(clang.full_path()),
            '-DTG_LLVM_LIBRARY="@0@"'.format(llvm_library),
            '-DTG_BACKEND_PATH="compiler/libtegula-llvm.so"',
        ],
        include_directories: compiler_include,
        dependencies: [
            tegula, compiler_headers, xxhash, threads, dependency('dl'), cc.find_library('m'),
        ],
        gnu_symbol_visibility: 'hidden',
    ),
    link_args: '-Wl,--build-id',
    include_directories: compiler_include,
    dependencies: [tegula, compiler_headers],
)
