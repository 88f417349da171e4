// node server.js CALLBACK: prints its issuer, then signs in whatever subject is typed. An empty one cancels.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const FORM = '<!doctype html><link rel="icon" href="data:,"><form method="post"><input name="sub" aria-label="Subject">';
const profiles = new Map();

const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "slashfeed", client_secret: "the-client-secret", redirect_uris: [process.argv[2]] }],
    claims: { openid: ["sub"], profile: ["preferred_username"], email: ["email"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (context, sub) => ({ accountId: sub, claims: () => profiles.get(sub) }),
  });
  const protocol = provider.callback();

  async function interact(request, response) {
    if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
    const profile = Object.fromEntries(new URLSearchParams(await text(request)));
    if (!profile.sub) return provider.interactionFinished(request, response, { error: "access_denied" });
    profiles.set(profile.sub, profile);
    const grant = new provider.Grant({ accountId: profile.sub, clientId: "slashfeed" });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId: profile.sub }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  server.on("request", (request, response) =>
    (request.url.startsWith("/interaction/") ? interact : protocol)(request, response));
  console.log(issuer);
});
