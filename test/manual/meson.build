# The commands include programs without a sanitizer's runtime, which cannot load a driver with one.
if get_option('b_sanitize') != 'none'
    subdir_done()
endif
if (is_disabler(driver) or not (png.found() and tegula_opencl.found() and libdrm_intel.found())
    or not (ffmpeg.found() and clinfo.found()))
    test('manual', sim_absent, env: {'WHY': 'it needs every feature, ffmpeg and clinfo'}, suite: 'manual')
    subdir_done()
endif

root = meson.project_source_root()
snippets = custom_target(
    input: 'snippets.awk',
    output: 'snippets.h',
    command: ['sh', '-c', 'awk -f "$0" "$1"/docs/*.md', '@INPUT@', root],
    capture: true,
    build_always_stale: true, # so that a new page is noticed
)
test(
    'manual-snippets',
    executable('snippets', 'snippets.c', snippets, dependencies: [driver_rig, tegula_opencl, tegula_i915]),
    suite: 'manual', env: driver_env + sim_env, depends: driver_targets + sim_depends, timeout: 600,
)

tilings = executable('tilings', 'tilings.c', dependencies: tegula)
program = executable(
    'pages', 'pages.c',
    c_args: ['-DROOT="@0@"'.format(root), '-DTILINGS="@0@"'.format(tilings.full_path())],
    link_with: command,
    dependencies: [tegula, test_support],
)
pages_env = environment(driver_env + {'SIMULATOR': sim_library.full_path()})
foreach directory : ['examples', 'opencl', 'tools']
    pages_env.prepend('PATH', meson.project_build_root() / directory)
endforeach
test(
    'manual-pages', program,
    suite: 'manual',
    env: pages_env,
    depends: driver_targets + sim_depends + [demo, i915_example, tegula_cc, tilings],
    timeout: 600,
)
