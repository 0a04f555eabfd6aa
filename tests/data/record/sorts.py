"""Sorts for `sortscope record` to watch: sorts.py CASE TYPE N. Each prints its keys before and after the sort."""

import sys

case, key_type, n = sys.argv[1], sys.argv[2], int(sys.argv[3])


def show(keys):
    print(*(keys.flatten().tolist() if n <= 100_000 else []))


if case.startswith("cupy"):
    import cupy

    keys = (cupy.random.RandomState(1).standard_normal(n) * 1000).astype(key_type)
    show(keys)
    show(keys[cupy.argsort(keys)] if case == "cupy-argsort" else cupy.sort(keys))
else:
    import torch

    torch.manual_seed(1)
    # It lies in the same pool as the keys, and must not be saved with them.
    private = torch.frombuffer(bytearray(b"private bytes!!!" * 8), dtype=torch.uint8).cuda()
    if case == "torch-train":
        model = torch.nn.Sequential(torch.nn.Linear(1024, 4096), torch.nn.ReLU(), torch.nn.Linear(4096, 1)).cuda()
        optimiser = torch.optim.Adam(model.parameters())
        for _ in range(200):
            optimiser.zero_grad()
            model(torch.randn(256, 1024, device="cuda")).square().mean().backward()
            optimiser.step()
    keys = (torch.randn(n, device="cuda") * 1000).to(getattr(torch, key_type))
    if case == "torch-rows":
        keys = keys.reshape(4, -1)
    show(keys)
    result, indices = torch.sort(keys, descending=case == "torch-descending")
    assert (keys.gather(-1, indices) == result).all()
    show(result)
