#!/bin/sh
# Runs the makers' Browserless on 127.0.0.1 without Docker, driving a Chromium of this machine.
# usage: start-browserless.sh INSTALL_DIR                  installs it, if it is not there yet
#        start-browserless.sh INSTALL_DIR RUN_DIR PORT     also runs it, in the foreground
# needs: npm, and Node 26 or newer or micromamba to fetch it
# env:   CHROMIUM (the browser), EXTRA_FLAG (added to every launch), TOKEN, CONCURRENT, QUEUED, TIMEOUT
set -eu
mkdir -p "$1"
install=$(cd "$1" && pwd)

PATH=$install/node/bin:$PATH
if ! node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' 2>/dev/null; then
  command -v micromamba >/dev/null || { echo "Browserless needs Node 26, or micromamba to fetch it" >&2; exit 1; }
  micromamba create -q -y -p "$install/node" -c conda-forge nodejs=26
  hash -r
fi
version=2.70.1
if [ ! -e "$install/.installed-$version" ]; then
  # The optional dependencies are only the makers' build tools.
  npm install --prefix "$install" --omit=optional --ignore-scripts --no-audit --no-fund \
    "@browserless.io/browserless@$version"
  touch "$install/.installed-$version"
fi
[ $# -eq 3 ] || exit 0

# It reads its own package.json and node_modules/ from the working directory.
package=$install/node_modules/@browserless.io/browserless
mkdir -p "$2/routes" "$2/tmp"
cd "$2"
ln -sfn "$package/package.json" package.json
ln -sfn "$install/node_modules" node_modules

# It refuses to start when a route's browser is missing: load only these two groups.
for group in chromium management; do ln -sfn "$package/build/routes/$group" "routes/$group"; done

# It has no setting for the browser's path: put a launcher where Playwright would look.
export PLAYWRIGHT_BROWSERS_PATH="$PWD/browsers"
launcher=$(node -p 'require("playwright-core").chromium.executablePath()')
mkdir -p "$(dirname "$launcher")"
cat > "$launcher" <<'LAUNCHER'
#!/bin/sh
exec "$CHROMIUM" --disable-background-networking --disable-component-update --disable-sync \
  --disable-quic --no-first-run "$@" ${EXTRA_FLAG:+"$EXTRA_FLAG"}
LAUNCHER
chmod +x "$launcher"

export CHROMIUM="${CHROMIUM:-chromium}" HOST=127.0.0.1 PORT="$3" ROUTES="$PWD/routes" TMPDIR="$PWD/tmp"
export TOKEN="${TOKEN:-test-token}" CONCURRENT="${CONCURRENT:-2}" QUEUED="${QUEUED:-2}" TIMEOUT="${TIMEOUT:-30000}"
export ENABLE_DEBUGGER=false
exec node "$package/build/index.js"
