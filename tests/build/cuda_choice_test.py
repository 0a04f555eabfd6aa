"""Which machines get a CUDA build, and for which cards. nvcc and nvidia-smi are stand-ins, so it runs anywhere."""

import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

CMAKE = sys.argv.pop(1)
CHOOSER = pathlib.Path(__file__).resolve().parents[2] / "resources/cmake/cuda.cmake"


def choose(cards="", release="13.0", compiles="true", options=()):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        programs = {
            "nvidia-smi": f"printf '{cards}'" if cards else "exit 9",
            "nvcc": f"""case $1 in
                --version) echo 'Cuda compilation tools, release {release}, V{release}.88' ;;
                --list-gpu-code) printf 'sm_75\\nsm_80\\nsm_86\\nsm_89\\nsm_90\\nsm_100\\n' ;;
                *) {compiles} ;;
                esac""",
        }
        for program, text in programs.items():
            (folder / program).write_text(f"#!/bin/sh\n{text}\n")
            (folder / program).chmod(0o755)
        (folder / "choose.cmake").write_text(
            f'cmake_minimum_required(VERSION 3.25)\ninclude("{CHOOSER}")\nsortscope_choose_cuda(reason)\n'
            'message("${reason}${CMAKE_CUDA_ARCHITECTURES}")'
        )
        command = [CMAKE, "-DSORTSCOPE_CUDA=ON", "-DCMAKE_CXX_COMPILER=g++-99", *options, "-P", "choose.cmake"]
        environment = {"PATH": f"{folder}:{os.environ['PATH']}"}
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stderr.strip()


class CudaChoiceTest(unittest.TestCase):
    def test_each_card_gets_machine_code(self):
        self.assertEqual(choose("7.5"), "75")
        self.assertEqual(choose("8.9\\n6.1\\n10.0\\n8.9"), "89-real;100")

    def test_a_card_that_nvcc_does_not_know_gets_ptx(self):
        self.assertEqual(choose("12.0"), "75;90-real")

    def test_without_a_card_the_oldest_is_compiled_for(self):
        self.assertEqual(choose(), "75;90-real")

    def test_a_package_serves_the_common_cards_whatever_this_machine_has(self):
        self.assertEqual(
            choose("6.1", options=["-DSORTSCOPE_COMMON_CARDS=ON"]), "75-real;80-real;86-real;89-real;90-real;100"
        )

    def test_what_cannot_work_gives_the_cpu_build_and_the_reason(self):
        self.assertIn("compute capability 6.1, and sortscope needs 7.5", choose("6.1"))
        self.assertIn("compute capability 7.0", choose("7.0"))
        self.assertIn("below compute capability 7.5", choose(options=["-DCMAKE_CUDA_ARCHITECTURES=61-real;70"]))
        self.assertIn("version 11.8", choose("8.6", release="11.8"))
        too_new = "echo '#error -- unsupported GNU version!'; exit 1"
        self.assertIn("nvcc is too old for the C++ compiler g++-99", choose("8.6", compiles=too_new))


unittest.main()
