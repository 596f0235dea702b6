FROM python:3.11-slim

ENV QGEN_HOME=/data/home QGEN_CACHE=/data/cache PIP_NO_CACHE_DIR=1

WORKDIR /source
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps . && useradd --create-home qgen && install -d -o qgen /data

USER qgen
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["qgen", "serve", "--host", "0.0.0.0"]
