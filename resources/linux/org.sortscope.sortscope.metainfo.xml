<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.sortscope.sortscope</id>
  <name>sortscope</name>
  <summary>Step through GPU sorting algorithms</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      A debugger for GPU sorts, made for teaching. It runs real kernels one launch at a time, on an NVIDIA GPU or on
      the CPU, and draws what each pass, barrier and thread did.
    </p>
    <ul>
      <li>Merge sorts, bitonic and other networks, quicksorts and radix sort, on your own numbers</li>
      <li>Pictures, animations, handouts and lessons with notes</li>
      <li>Checks of students' kernels, proofs of sorting networks, quizzes and worksheets</li>
    </ul>
  </description>
  <launchable type="desktop-id">sortscope.desktop</launchable>
  <provides>
    <binary>sortscope</binary>
    <mediatype>application/x-sortscope-lesson</mediatype>
    <mediatype>text/x-cuda</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
