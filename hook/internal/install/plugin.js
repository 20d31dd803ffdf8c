import { spawn } from "node:child_process";

const config = {/* filled in by safegh install */};

// Resolves to the hook's answer, or to undefined for no opinion.
function call(name, event) {
  return new Promise((resolve, reject) => {
    const child = spawn(config.program, ["hook", "AGENT", name]);
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error(`no answer in ${config.timeout} ms`));
    }, config.timeout);
    let stdout = "";
    let stderr = "";
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (code, signal) => {
      clearTimeout(timer);
      if (code === 0) resolve(stdout);
      else reject(new Error(`it ended with ${signal ?? code}: ${stderr.trim()}`));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    child.stdin.on("error", () => {}); // how the process ended says more
    child.stdin.end(JSON.stringify(event));
  }).then((stdout) => (stdout.trim() ? JSON.parse(stdout) : undefined));
}
