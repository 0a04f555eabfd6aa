# All that ./dev run and ./dev test need, for a machine where you are not root: see docs/building.md.
name: sortscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - ccache
  - qt6-main>=6.4
  - qt6-charts
  - libgl-devel
  - libopengl-devel
  - cli11
  - fmt
  - giflib
  - nlohmann_json
  - tbb-devel
  - zstd
  # For `sortscope run`.
  - clangxx
  - llvmdev
  - libboost-devel
  # For the tests, and for MP4 export.
  - numpy
  - poppler
  - ffmpeg
