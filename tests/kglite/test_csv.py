import asyncio
import csv
import io
import socket
import urllib.error
import urllib.request

import pytest

TOOLS = """
limits: {max_rows: 3, max_bytes: 300}
tools:
  - name: numbers
    cypher: UNWIND range(1, 3000) AS n RETURN n, 'é' AS text ORDER BY n LIMIT $count FORMAT CSV
"""
CELLS = ["=1+1", "+1", "-x", "@a", "\t=1", " =1", 'a,"b"\r\nc', -5, None, True, ["=a"]]
AS_TEXT = [
    *("'=1+1", "'+1", "'-x", "'@a", "'\t=1", "' =1", 'a,"b"\r\nc'),
    *("-5", "", "true", '["=a"]'),
]


@pytest.fixture(scope="module")
def inline(build):
    return build(TOOLS)


@pytest.fixture(scope="module")
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


@pytest.fixture(scope="module")
def served(build, taken_port):
    return build(f"{TOOLS}extensions: {{csv_http_server: {{port: {taken_port}}}}}")


def fetch(url, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, headers=headers)) as response:
        assert "Access-Control-Allow-Origin" not in response.headers
        return records(response.read().decode())


def records(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def ask(graph, query, **params):
    return graph.call(
        "cypher_query", {"query": f"{query} FORMAT CSV", "params": params}
    )


def test_inline_csv_says_when_it_is_cut(inline, connect):
    graph = connect(inline)
    assert graph.call("numbers", {"count": 2}).text == "n,text\n1,é\n2,é"
    assert graph.numbers(1) == [{"n": 1, "text": "é"}]
    many = ask(graph, "UNWIND range(1, 9) AS n RETURN n")
    assert many.has_more and many.text.startswith("n\n1\n2\n3\n\nThere are more rows")
    long = ask(graph, "RETURN $text AS a, 1 AS b", text="語" * 999).text
    assert long.endswith("[truncated],1") and len(long.encode()) <= 300
    assert inline.handle_tool_call("numbers", {"count": 1})[0].endswith("$count")


def test_a_cell_that_a_spreadsheet_would_run_stays_text(inline, served, connect):
    params = {f"p{n}": cell for n, cell in enumerate(CELLS)}
    query = "RETURN " + ", ".join(f"${name} AS `={name}`" for name in params)
    expected = [[f"'={name}" for name in params], AS_TEXT]
    assert records(ask(connect(inline), query, **params).text) == expected
    assert fetch(ask(connect(served), query, **params).rows[0]["url"]) == expected


def test_a_served_file_is_whole_and_ends_with_the_graph(served, address):
    with served.connect(address) as graph:
        result = graph.bind().call("numbers", {"count": 2500})
        url = result.rows[0]["url"]
        assert result.text.startswith(f"FORMAT CSV: 2500 row(s) written to {url}")
        assert url.startswith("http://127.0.0.1:") and not result.has_more
        assert fetch(url) == [["n", "text"], *([str(n), "é"] for n in range(1, 2501))]
        assert fetch(ask(graph, "UNWIND [] AS a RETURN a").rows[0]["url"]) == [["a"]]
        assert ask(graph, "RETURN $x AS a", x=2**70).error.code == "invalid-arguments"
        for wrong, host in [(url[:-6] + ".csv", "localhost"), (url, "example.com")]:
            with pytest.raises(urllib.error.HTTPError, match="404"):
                fetch(wrong, Host=host)
    with pytest.raises(urllib.error.URLError, match="refused"):
        fetch(url)


def test_async_callers_get_the_same_file(served, address):
    async def export():
        async with served.connect_async(address) as graph:
            files = await asyncio.gather(graph.numbers(1200), graph.numbers(7))
            assert [len(fetch(file.url)) for [file] in files] == [1201, 8]
        return files[0][0].url

    with pytest.raises(urllib.error.URLError, match="refused"):
        fetch(asyncio.run(export()))


def test_only_the_newest_files_are_kept(served):
    with served.connect(":memory:") as graph:
        urls = [graph.numbers(1)[0].url for _ in range(101)]
        assert len(fetch(urls[1])) == 2
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(urls[0])
