// Requests, and the queue that keeps commands in the order in which they were given.
import { complain } from "../toast.js";

export const reader = document.getElementById("reader");
export const root = reader.dataset.root;

// A request that hangs would hold up every command behind it.
const PATIENCE_MS = 30_000;
const headers = JSON.parse(document.body.getAttribute("hx-headers"));
let turn = Promise.resolve();

export class Failure extends Error {
  /** No status means no answer. */
  constructor(status) {
    super(`The request failed: ${status ?? "no answer"}`);
    this.status = status;
  }
}

async function send(url, options) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(url, { signal, ...options }).catch(() => null);
  if (response?.redirected && new URL(response.url).pathname === document.body.dataset.login) location.reload();
  if (!response?.ok || response.redirected) throw new Failure(response?.status);
  return response;
}

export const getText = async (url) => (await send(url)).text();
export const getJson = async (url) => (await send(url)).json();

/** It is sent even if the page closes meanwhile. */
export function post(url, fields = {}) {
  return send(url, { method: "POST", headers, body: new URLSearchParams(fields), keepalive: true });
}

export function report(error) {
  if (error instanceof Failure) complain(error.status);
  else reportError(error);
}

/** For what nobody asked for, and so nobody needs to hear has failed. */
export function overlook(error) {
  if (!(error instanceof Failure)) reportError(error);
}

/** Runs once all earlier commands are done: at once, unless one of them is waiting for a list. */
export function inTurn(command) {
  turn = turn.then(command).catch(report);
}
