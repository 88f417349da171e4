# Copy .env.example to .env, set the token in it, then: docker compose up -d
# The link for creating the first account is in: docker compose logs app
name: slashfeed

services:
  app:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - ${PUBLISH_ON:-127.0.0.1:8000}:8000
    env_file:
      - path: .env
        required: false
    environment:
      SLASHFEED_DATA_DIR: /data
      SLASHFEED_BROWSERLESS_URL: http://browserless:3000
      SLASHFEED_BROWSERLESS_TOKEN: &token ${SLASHFEED_BROWSERLESS_TOKEN:?set it in .env, to the output of openssl rand -hex 24}
      # The browser's traffic comes back to the filtering proxy in this container.
      SLASHFEED_BROWSER_PROXY: app
    volumes:
      - data:/data
    networks: [default, database]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Not on Browserless: while it is down, only the feeds that need it wait.
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  # Licensed under the SSPL, or commercially. Without a token it lets anyone in, so it has one, and no published port.
  browserless:
    image: ghcr.io/browserless/chromium:v2.70.1
    init: true
    restart: unless-stopped
    environment:
      TOKEN: *token
      CONCURRENT: ${SLASHFEED_RENDER_WORKERS:-2}
      QUEUED: 2
      ENABLE_DEBUGGER: "false"
      # Its usual log has every page's address, and a feed's address can be a secret.
      DEBUG: browserless*:error
    mem_limit: 2g
    shm_size: 512m
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - >-
          fetch('http://localhost:3000/active', {headers: {Authorization: 'Bearer ' + process.env.TOKEN}})
          .then((answer) => process.exit(answer.ok ? 0 : 1))
      interval: 30s
      timeout: 10s
      start_period: 30s

  # Optional: see .env.example. It is on a network that the browser is not.
  postgres:
    image: postgres:17-alpine
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: slashfeed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=slashfeed]
      interval: 10s
      start_period: 30s

networks:
  database:
    internal: true

volumes:
  data:
  postgres:
