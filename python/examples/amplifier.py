"""An amplifier: scales each sample, clips it, and takes ten cycles to do so."""

import agentic_circuit as ac


@ac.struct
class Sample:
    level: ac.s16
    clipped: bool


@ac.config
class Amplifier:
    width: int = 1  # samples a cycle
    stages: int = 10
    gain: int = 3


@ac.system
def amplifier(cfg: ac.const[Amplifier]) -> None:
    def amplify(sample):
        level = sample.level * cfg.gain
        limit = ac.select(level < 0, -4095, 4095)
        return Sample(level=ac.select(abs(level) > 4095, limit, level), clipped=abs(level) > 4095)

    samples = ac.source(Sample, rate=cfg.width)
    scaled = ac.compute(samples, amplify)
    delayed = ac.pipeline(scaled, stages=cfg.stages)
    ac.sink(delayed, name="speaker")
