FROM python:3.14-slim AS build
RUN python -m venv /opt/slashfeed
WORKDIR /src
COPY requirements/base.txt requirements/
RUN /opt/slashfeed/bin/pip install --no-cache-dir -r requirements/base.txt
COPY . .
RUN /opt/slashfeed/bin/pip install --no-cache-dir --no-deps .

# There is no browser in this image: compose.yaml runs one beside it.
FROM python:3.14-slim
RUN useradd --uid 10001 --home-dir /data --no-create-home slashfeed && install -d -o slashfeed -m 700 /data
COPY --from=build /opt/slashfeed /opt/slashfeed
ENV PATH=/opt/slashfeed/bin:$PATH SLASHFEED_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthcheck'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["slashfeed", "serve", "--bind", "0.0.0.0:8000"]
