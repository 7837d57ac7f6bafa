"""The engine that a command analyses with, ours or another."""

from dataclasses import asdict

from dxp_engine.analysis.annotate import OUR_NAME
from dxp_engine.engine import AnyEngine, EngineOptions, Limit, build_small_tables
from dxp_engine.engine.cluster_pool import AnyPool, ClusterPool
from dxp_engine.engine.pool import AnalystPool, search_identity
from dxp_engine.errors import ConfigError
from dxp_engine.game import Variant
from dxp_engine.players.open_engine import open_spec
from dxp_engine.players.spec import EngineSpec


class Analysts:
    """Refuses by name what the engine cannot do. The spec's ``words`` go into journals' names."""

    def __init__(
        self,
        spec: EngineSpec,
        options: EngineOptions,
        limit: Limit,
        words: list[str] | None,
        scheduler: str | None = None,
    ) -> None:
        self._spec, self.limit, self._scheduler = spec, limit, scheduler
        if scheduler is not None and not spec.is_own:
            raise ConfigError(f"only our own engine can analyse on a cluster, not {spec.name}")
        spec.require(limit, analysis=True)
        self.options = spec.engine if isinstance(spec.engine, EngineOptions) else options
        self.name = OUR_NAME if spec.is_own else f"{spec.name} ({spec.protocol})"
        self.identity = [search_identity(self.options), words, asdict(limit)]
        self._variants: set[Variant] = set()

    def engine(self) -> AnyEngine:
        return open_spec(self._spec)

    def any_pool(self) -> AnyPool:
        """Return the cluster, if one was named. Its jobs and their results must pickle."""
        return (
            self.pool() if self._scheduler is None else ClusterPool(self.options, self._scheduler)
        )

    def pool(self) -> AnalystPool:
        return AnalystPool(self.options, None if self._spec.is_own else self.engine)

    def prepare(self, pool: AnyPool, variant: Variant) -> None:
        """Call this before a variant's first job. Tables come first, so that results repeat."""
        if variant not in self._variants:
            if self._spec.is_own:
                build_small_tables(variant, self.options)
            if not self._variants or isinstance(pool, ClusterPool):
                pool.load(variant)
            self._variants.add(variant)
