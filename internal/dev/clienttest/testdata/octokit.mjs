// usage: node octokit.mjs rest|graphql OWNER
import { Octokit } from "octokit";

const [api, owner] = process.argv.slice(2);
// Octokit keeps its retries, so that the log would show one. Only its waits are shortened here.
const octokit = new Octokit({ auth: process.env.GITHUB_TOKEN, retry: { retryAfterBaseValue: 1 }, throttle: { enabled: false } });
const body = "Rebased on main.";

if (api === "rest") {
  await octokit.rest.issues.createComment({ owner, repo: "widgets", issue_number: 7, body });
} else {
  const { repository } = await octokit.graphql(
    `query($owner: String!) { repository(owner: $owner, name: "widgets") { pullRequest(number: 7) { id } } }`,
    { owner },
  );
  await octokit.graphql(
    `mutation($id: ID!, $body: String!) { addComment(input: { subjectId: $id, body: $body }) { clientMutationId } }`,
    { id: repository.pullRequest.id, body },
  );
}
