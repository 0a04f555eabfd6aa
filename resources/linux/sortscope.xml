<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sortscope-lesson">
    <comment>sortscope lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="sortscope"/>
    <glob pattern="*.sortscope"/>
    <magic priority="60">
      <match type="string" offset="0" value="{&quot;sortscope&quot;:"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
</mime-info>
