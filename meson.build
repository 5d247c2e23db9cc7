project(
    'tegula', 'c',
    version: '0.1.0',
    license: 'MIT',
    meson_version: '>= 1.0',
    default_options: ['buildtype=debugoptimized', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')
# A minimal Debian 12 has nothing newer than clang 19.
if not cc.version().version_compare(cc.get_id() == 'gcc' ? '>= 16' : '>= 19')
    error('Tegula is C23, and needs GCC 16, or clang 19 or later: name one in $CC')
endif
add_project_arguments(
    '--std=c23', # as the c_std option it would reach Check's fallback, and break its probes
    '-D_GNU_SOURCE',
    '-D_FILE_OFFSET_BITS=64',
    cc.get_supported_arguments(
        '-Wformat=2', '-Wmissing-prototypes', '-Wpointer-arith', '-Wshadow', '-Wstrict-prototypes',
        '-Wundef', '-Wvla', '-Wwrite-strings', '-Wno-missing-field-initializers',
    ),
    language: 'c',
)

if get_option('fuzz')
    add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

pkgconfig = import('pkgconfig')
threads = dependency('threads')
public_include = include_directories('include')
common_include = include_directories('common')
# While the version is 0.x, a minor version may change a public struct.
soversion = '0.1'

# Another project gets the libraries, and whatever else it asks for.
wanted = {}
foreach name : ['driver', 'tests', 'tool']
    wanted += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

doc_directory = get_option('datadir') / 'doc' / 'tegula'
install_data('LICENSE', install_dir: doc_directory, install_tag: 'runtime')

subdir('lib')
subdir('opencl')
subdir('tools')
subdir('examples')
subdir('test')
subdir('bench')
