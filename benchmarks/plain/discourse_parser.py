"""A frozen BERT, a segmenter, a shift-reduce parser that takes one step at a time, and the relation model."""

import torch
from torch import nn

from plain.local_inference import Stack
from plain.parts import Bert, BiLstm, Plain, any_class_loss

SIZE, NODES_AT_ONCE, MAX_LENGTH = 128, 64, 24


class PlainParser(Plain):
    def __init__(self):
        super().__init__()
        self.bert, self.stack = Bert(), Stack()
        self.project, self.segmenter, self.tag = nn.Linear(768, SIZE), BiLstm(SIZE, SIZE), nn.Linear(SIZE, 2)
        self.leaf, self.tracker = nn.Linear(768, 2 * SIZE), nn.LSTMCell(3 * SIZE, SIZE)
        self.gates = nn.Linear(3 * SIZE, 5 * SIZE)
        self.action = nn.Sequential(nn.Linear(4 * SIZE, SIZE), nn.ReLU(), nn.Linear(SIZE, 4))

    def forward(self, record):
        """The logits of the tokens, the actions and the nodes' labels. The parser follows the gold tree."""
        edus = self.bert.units([record.edus])
        tokens = self.project(torch.cat(edus))[None]
        openings = self.tag(self.segmenter(tokens, torch.ones(tokens.shape[:2], dtype=torch.bool)))[0]
        nodes = sorted(record.nodes, key=lambda node: (node.end, -node.start))
        actions = self.build(self.leaf(torch.stack([edu.mean(0) for edu in edus])), nodes)
        left = [torch.cat(edus[node.start : node.split]) for node in nodes]
        right = [torch.cat(edus[node.split : node.end]) for node in nodes]
        batches = (slice(start, start + NODES_AT_ONCE) for start in range(0, len(nodes), NODES_AT_ONCE))
        return openings, actions, torch.cat([self.stack(left[batch], right[batch], MAX_LENGTH) for batch in batches])

    def build(self, leaves, nodes):
        empty, memory, logits, shifted = torch.zeros(2 * SIZE), None, [], 0
        stack, queue = [empty, empty], [*leaves, empty]
        for node in nodes:
            for is_shift in [True] * (node.end - shifted) + [False]:
                h, c = torch.stack([*stack[-2:], queue[0]]).chunk(2, dim=1)
                memory = self.tracker(h.flatten(), memory)
                view = torch.cat([memory[0], h.flatten()])
                logits.append(self.action(view))
                if is_shift:
                    stack.append(queue.pop(0))
                else:
                    new, *gates = self.gates(view[: 3 * SIZE]).chunk(5)
                    cell = gates[0].sigmoid() * c[0] + gates[1].sigmoid() * c[1] + gates[2].sigmoid() * new.tanh()
                    stack[-2:] = [torch.cat([gates[3].sigmoid() * cell.tanh(), cell])]
            shifted = node.end
        return torch.stack(logits)

    def loss(self, records):
        return sum(any_class_loss(logits) for record in records for logits in self(record))

    def predict(self, records):
        return [[logits.argmax(1) for logits in self(record)] for record in records]
