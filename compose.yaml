# qgen with PostgreSQL and Redis. See docs/deployment.md.
name: qgen

services:
  qgen:
    build: .
    command: [qgen, serve, --host, 0.0.0.0, --workers, "2"]
    init: true
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["qgen:/data"]
    environment:
      QGEN_DATABASE_URL: postgresql://qgen@postgres/qgen
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in a file named .env}
      QGEN_REDIS_URL: redis://redis
      QGEN_ALLOWED_HOSTS:
      QGEN_MODEL:
      QGEN_PROXIES:
      QGEN_URL_PREFIX:
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  postgres:
    image: postgres:15
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: qgen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, qgen]
      interval: 5s

  # Jobs are kept in PostgreSQL, so Redis needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  qgen:
  postgres:
