mipmaps = executable('mipmaps', 'mipmaps.c', dependencies: tegula)

libdrm = dependency('libdrm', version: '>= 2.4.101', required: false)
screenshot_source = files('screenshot.c')
if libdrm.found()
    executable('screenshot', screenshot_source, dependencies: [tegula, libdrm])
endif

if libdrm_intel.found()
    i915_example = executable('i915', 'i915.c', dependencies: tegula_i915)
endif

if tegula_opencl.found()
    opencl_example = executable('opencl', 'opencl.c', dependencies: tegula_opencl)
endif
