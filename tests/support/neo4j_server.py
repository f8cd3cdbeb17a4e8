"""A real Neo4j Community server on loopback, fetched from its Maven artifact."""

import re
import shutil
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Release:
    version: str
    java: int
    main_class: str
    settings: tuple[str, ...] = ()


LTS = Release("5.26.30", 17, "org.neo4j.server.CommunityEntryPoint")
CYPHER_25 = Release(
    "2026.08.1",
    21,
    "org.neo4j.server.Neo4jCommunity",
    (
        "db.query.default_language=CYPHER_25",
        # Without these two it broadcasts on the local network.
        "server.fleet_discovery.enabled=false",
        "dbms.fleet_manager.enabled=false",
    ),
)

# A server that lives for a minute never earns back the optimising compiler's time.
LIGHT_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")

POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>kggen</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version>
  </dependency></dependencies>
</project>
"""


class CannotRun(Exception):
    """The machine lacks Java or Maven."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@cache
def find_java(oldest: int) -> str:
    installed = sorted(Path("/usr/lib/jvm").glob("*/bin/java"))
    for java in filter(None, [shutil.which("java"), *map(str, installed)]):
        said = subprocess.run(
            [java, "-version"], capture_output=True, text=True, check=False
        )
        version = re.search(r'version "(\d+)', said.stderr)
        if version and int(version[1]) >= oldest:
            return java
    raise CannotRun(f"this Neo4j needs Java {oldest} or later, and none is installed")


def fetch_jars(release: Release) -> Path:
    jars = platformdirs.user_cache_path("kggen-tests") / f"neo4j-{release.version}"
    if jars.exists():
        return jars
    maven = shutil.which("mvn")
    if not maven:
        raise CannotRun("fetching Neo4j needs Maven, and mvn is not on the PATH")
    jars.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jars.parent) as work:
        Path(work, "pom.xml").write_text(POM.format(release.version))
        goal = ["dependency:copy-dependencies", "-DoutputDirectory=lib"]
        if subprocess.run([maven, "-q", "-B", *goal], cwd=work, check=False).returncode:
            raise CannotRun(f"Maven could not fetch Neo4j {release.version}")
        if not jars.exists():  # another test process may have been quicker
            Path(work, "lib").rename(jars)
    return jars


class Neo4jServer:
    """With `auth`, the user is neo4j and the first password is neo4j."""

    def __init__(
        self,
        release: Release = LTS,
        *,
        auth: bool = False,
        memory_mb: int = 768,
        brief: bool = False,
    ) -> None:
        java = find_java(release.java)
        jars = fetch_jars(release)
        self.port = free_port()
        self.uri = f"bolt://127.0.0.1:{self.port}"
        self.home = Path(tempfile.mkdtemp(prefix="kggen-neo4j-"))
        settings = (
            "server.default_listen_address=127.0.0.1",
            f"server.bolt.listen_address=127.0.0.1:{self.port}",
            f"server.bolt.advertised_address=127.0.0.1:{self.port}",
            "server.http.enabled=false",
            f"server.memory.pagecache.size={memory_mb // 2}m",
            "db.tx_log.preallocate=false",
            f"dbms.security.auth_enabled={str(auth).lower()}",
            "dbms.usage_report.enabled=false",
            *release.settings,
        )
        (self.home / "neo4j.conf").write_text("\n".join(settings))
        self._command = [
            *(java, f"-Xmx{memory_mb}m", *(LIGHT_JVM if brief else ())),
            *("-cp", f"{jars}/*", release.main_class),
            *("--home-dir", str(self.home), "--config-dir", str(self.home)),
            "--console-mode",
        ]

    def start(self) -> None:
        log = self.home / "console.log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                self._command, stdout=output, stderr=subprocess.STDOUT
            )
        deadline = time.monotonic() + 180
        while "Started." not in log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Neo4j did not start:\n{log.read_text()}")
            time.sleep(0.1)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        shutil.rmtree(self.home)
