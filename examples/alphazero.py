"""AlphaZero for any game, with Trellis's search and a net in PyTorch.

    python alphazero.py connect4 --minutes 10

It learns from self-play with Gumbel selection, saves the net, and plays plain UCT at equal simulations.
"""

import argparse
from collections import deque
from itertools import count
from time import monotonic

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import trellis

CHANNELS, WIDTH, BLOCKS = 32, 128, 2
WINDOW = 8  # The generations whose games are trained on
OPENING = 7  # The most random steps that begin a game. Without them the net knows only the lines that it likes.
PASSES = 4  # How often a position is trained on, in the mean
ROWS, RATE = 256, 2e-3  # Of one step of the optimiser


class Net(nn.Module):
    """Gives a logit for each player's return, the mover's first, and one for each action."""

    low: Tensor  # The range of the returns that it has seen, which in a game for points grows as it learns
    high: Tensor

    def __init__(self, shape: tuple[int, ...], actions: int, players: int) -> None:
        super().__init__()
        planes, height, width = shape
        self.stem = nn.Sequential(
            nn.Conv2d(planes, CHANNELS, 5, padding=2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(CHANNELS * height * width, WIDTH),
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
            for _ in range(BLOCKS)
        )
        self.value, self.policy = nn.Linear(WIDTH, players), nn.Linear(WIDTH, actions)
        self.register_buffer("low", torch.tensor(0.0))
        self.register_buffer("high", torch.tensor(1.0))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.stem(observations.float().log1p())  # Some planes hold counts.
        for block in self.blocks:
            hidden = hidden + block(hidden)
        return self.value(hidden.relu()), self.policy(hidden.relu())

    @torch.inference_mode()
    def evaluate(self, observations: np.ndarray, masks: np.ndarray) -> tuple[Tensor, Tensor]:
        """The evaluator that Trellis calls."""
        values, logits = self(torch.from_numpy(observations).to(self.low.device))
        return torch.lerp(self.low, self.high, values.sigmoid()).cpu(), logits.cpu()


def joined(parts: list[trellis.Samples]) -> trellis.Samples:
    return trellis.Samples(*map(np.concatenate, zip(*parts, strict=True)))


def train(net: Net, optimiser: torch.optim.Optimizer, samples: trellis.Samples, steps: int) -> float:
    """Return the mean loss. A value's target is half the game's result, and half what the search expected."""
    observations, masks, policies, values, returns = (torch.from_numpy(array).to(net.low.device) for array in samples)
    net.low, net.high = net.low.minimum(returns.min()), net.high.maximum(returns.max())
    targets = (((values + returns) / 2 - net.low) / (net.high - net.low)).clamp(0, 1)
    total = 0.0
    for _ in range(steps):
        rows = torch.randint(len(targets), (ROWS,))
        value_logits, logits = net(observations[rows])
        loss = 2 * functional.binary_cross_entropy_with_logits(value_logits, targets[rows])
        loss += functional.cross_entropy(logits.masked_fill(~masks[rows], -1e4), policies[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        total += loss.item()
    return total / steps


def learn(game: str, minutes: float, games: int, nodes: int, out: str) -> Net:
    env = trellis.VectorEnv(game, 1)
    net = Net(env.observation_shape, env.action_count, len(env.players))
    net.to("cuda" if torch.cuda.is_available() else "cpu")
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.05, fused=True)
    window: deque[trellis.Samples] = deque(maxlen=WINDOW)
    began = monotonic()
    for generation in count(1):
        if (spent := (monotonic() - began) / 60) >= minutes:
            break
        played: list[trellis.Samples] = []
        trellis.selfplay(
            game, evaluator=net.evaluate, games=games, nodes=nodes, gumbel=True, seed=generation,
            opening_steps=generation % (OPENING + 1), on_samples=played.append,
        )  # fmt: skip
        window.append(joined(played))
        optimiser.param_groups[0]["lr"] = RATE * (1.05 - spent / minutes)
        loss = train(net, optimiser, joined(list(window)), 1 + PASSES * len(window[-1].masks) // ROWS)
        torch.save(net.state_dict(), out)
        print(f"generation {generation}: {len(window[-1].masks):,} positions, loss {loss:.3f}", flush=True)
    return net


def compare(game: str, net: Net, games: int, nodes: int) -> None:
    agents = ["mcts:name=alphazero", "mcts:plain=1,name=plain UCT"]
    for row in trellis.tournament(game, agents, evaluator=net.evaluate, games=games, nodes=nodes).standings:
        print(f"{row.name}: {row.wins} won, {row.draws} drawn, {row.losses} lost, score {row.score:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", help="a game's name or file")
    parser.add_argument("--minutes", type=float, default=10, help="of training")
    parser.add_argument("--games", type=int, default=512, help="of self-play in a generation")
    parser.add_argument("--nodes", type=int, default=32, help="simulations a move in self-play")
    parser.add_argument("--match-games", type=int, default=120, help="against plain UCT")
    parser.add_argument("--match-nodes", type=int, default=400, help="simulations a move for both sides")
    parser.add_argument("--out", default="alphazero.pt", help="the file for the net")
    flags = parser.parse_args()
    torch.manual_seed(0)
    try:
        net = learn(flags.game, flags.minutes, flags.games, flags.nodes, flags.out)
        compare(flags.game, net, flags.match_games, flags.match_nodes)
    except trellis.PositionError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
