"""A web server on loopback, and pk3 files for it to serve."""

import contextlib
import io
import random
import zipfile

from aiohttp import web


def pak_bytes(files, padding_bytes=0):
    """Return a pk3, made larger by bytes that do not compress."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.writestr("padding.bin", random.Random(0).randbytes(padding_bytes))
    return buffer.getvalue()


@contextlib.asynccontextmanager
async def serving(answer, tls=None):
    """Yield the server's URL, and the list of the paths asked for. `answer` is given each request."""
    paths = []

    async def handle(request):
        paths.append(request.path)
        return await answer(request)

    runner = web.ServerRunner(web.Server(handle, handler_cancellation=True))
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        scheme = "https" if tls else "http"
        yield f"{scheme}://127.0.0.1:{runner.addresses[0][1]}/q3", paths
    finally:
        await runner.cleanup()


def always(body=b"", **options):
    async def answer(request):
        return web.Response(body=body, **options)

    return answer
