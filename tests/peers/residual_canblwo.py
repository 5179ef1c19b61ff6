"""The default CANBLWO and its pointer in PyTorch, written for clarity: a line at a time, with a loop over prefixes."""

import torch
import torch_models
from safetensors import safe_open
from torch.nn import functional

BRANCH_SCALE, HEAD_WIDTH, POINTER_WIDTH, SENTINEL_START = 0.25, 32, 64, 4


class ResidualCanblwo(torch_models.Network):
    def batch(self, lines):
        return [torch.tensor(self.encode(line.split())) for line in lines]

    def convolved(self, x):
        kernel = int(self.settings["kernel"])
        windows = functional.pad(x, (0, 0, kernel - 1, 0)).unfold(0, kernel, 1).transpose(1, 2).flatten(1)
        return x + BRANCH_SCALE * self.linear("convolution.1", self.linear("convolution.0", windows).relu())

    def recurrent(self, x):
        """At each position the backward LSTM reads the last few words afresh, newest first."""
        window = int(self.settings["window"])
        prefixes = [x[max(0, end - window) : end].flip(0) for end in range(1, len(x) + 1)]
        backward = torch.stack([self.lstms["backward"](prefix)[0][-1] for prefix in prefixes])
        return self.lstms["forward"](x)[0] + BRANCH_SCALE / 4 * self.linear("merge", backward)

    def visible(self, count):
        distance = torch.arange(count)[:, None] - torch.arange(count)
        return (distance >= 0) & (distance < int(self.settings["span"]))

    def attended(self, h):
        gain, bias = 1 + self.weights["attention.norm.gain"][0], self.weights["attention.norm.bias"]
        qkv = self.linear("attention.project", functional.layer_norm(h, gain.shape, gain, bias))
        q, k, v = qkv.view(len(h), 3, -1, HEAD_WIDTH).permute(1, 2, 0, 3)
        z = functional.scaled_dot_product_attention(q, k, v, self.visible(len(h)))
        return h + BRANCH_SCALE * self.linear("attention.read", z.transpose(0, 1).flatten(1))

    def probabilities(self, ids):
        """[positions, words]: the pointer sentinel mixture of Merity et al. (2017)."""
        x = self.attended(self.recurrent(self.convolved(self.embed(ids))))
        q, k, sentinel = self.linear("pointer", x).split(POINTER_WIDTH, -1)
        scores = (q @ k.T / POINTER_WIDTH**0.5).masked_fill(~self.visible(len(ids)), -torch.inf)
        pointer = torch.cat([sentinel + SENTINEL_START, scores], -1).softmax(-1)
        return (pointer[:, :1] * self.logits(x).softmax(-1)).index_add(1, ids, pointer[:, 1:])

    def loss(self, batch):
        p = torch.cat([self.probabilities(ids[:-1]).gather(1, ids[1:, None]) for ids in batch])
        return -p.log().mean(), len(p)


def load(path):
    """Any model: this one, or one of those that are timed."""
    with safe_open(path, "pt") as file:
        settings, tensors = file.metadata(), file.get_tensors()
    if (settings["architecture"], settings["residual"]) != ("canblwo", "on"):
        return torch_models.load(path)
    words = tensors["words"].numpy().tobytes().decode().split("\n")[:-1]
    return ResidualCanblwo(settings, words, {name: w for name, w in tensors.items() if w.is_floating_point()})
