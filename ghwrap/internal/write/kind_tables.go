package write

import "github.com/safegh/safegh/internal/kinds"

// A write with a kind of its own, such as a release, is not also create or edit. In each table the first
// row that matches counts. Most rows take any method, since GitHub takes POST for PATCH.

var routeKinds = kindTable{
	// These end in a name of the user's, which a later row could take for a word of its own.
	{pattern: "*/repo/contents/**", always: kinds.Commit},
	{pattern: "DELETE/repo/git/refs/**", always: kinds.Delete},
	{pattern: "*/repo/git/**", always: kinds.Commit},
	{pattern: "*/repo/{labels,issues/*/labels}/**", always: kinds.Label},
	{pattern: "POST/repo/branches/*/**/rename", always: kinds.Commit | kinds.Delete},
	{pattern: "*/repo/branches/**", always: kinds.Settings},
	{pattern: "*/repo/statuses/**", always: kinds.Workflow},
	{pattern: "*/user/{starred,following,subscriptions}/**", always: kinds.Other},

	{pattern: "*/repo/{issues,pulls,comments,releases}/**/reactions/**", always: kinds.Other},
	{pattern: "*/repo/{pulls,stacks}/*/{merge,merge-*}", always: kinds.Merge},
	{pattern: "*/repo/merges", always: kinds.Merge | kinds.Commit},
	{pattern: "*/repo/{merge-upstream,pulls/*/update-branch}", always: kinds.Commit},
	{pattern: "*/repo/code-scanning/alerts/*/autofix/commits", always: kinds.Commit},
	{pattern: "{POST,PUT,PATCH}/repo/import", always: kinds.Commit},

	{pattern: "POST/repo/pulls/*/{reviews,reviews/*/events}", always: kinds.Review, byFields: reviewEvent},
	{pattern: "*/repo/pulls/*/reviews/*/dismissals", always: kinds.Review},
	{pattern: "{POST,PUT,PATCH}/repo/pulls/*/reviews/*", always: kinds.Review | kinds.Edit},
	{pattern: "POST/repo/pulls/*/comments", always: kinds.Comment, byFields: reviewUnlessReply},
	{pattern: "POST/{repo/issues/*,repo/commits/*/**,gists/*}/comments", always: kinds.Comment},
	{pattern: "POST/repo/pulls/*/comments/*/replies", always: kinds.Comment},
	{pattern: "DELETE/{repo,repo/issues,repo/pulls,gists/*}/comments/*", always: kinds.Delete},
	{pattern: "DELETE/repo/pulls/*/reviews/*", always: kinds.Delete},

	{pattern: "POST/repo/{issues,pulls,milestones}", always: kinds.Create, byFields: bornWith},
	{pattern: "POST/repo/{security-advisories,security-advisories/{reports,*/forks}}", always: kinds.Create},
	{pattern: "{POST,PATCH}/repo/{issues,pulls,milestones,security-advisories}/*", byFields: changedFields},
	{pattern: "{POST,PATCH}/repo/{code-scanning,dependabot,secret-scanning}/alerts/*", byFields: changedFields},
	{pattern: "*/repo/issues/*/suggestions/*/approve", always: anySuggestion},
	{pattern: "POST/repo/{forks,generate,stacks,codespaces,pulls/*/codespaces}", always: kinds.Create},
	{pattern: "*/repo/{issues,pulls,comments,stacks}/**", always: kinds.Edit},
	{pattern: "*/repo/releases/**", always: kinds.Release},
	{pattern: "*/{org,user,users/*}/packages/**", always: kinds.Release},

	{pattern: "*/repo/actions/runs/*/approve", always: kinds.Workflow | kinds.Approve},
	{
		pattern: "*/repo/actions/runs/*/{pending_deployments,deployment_protection_rule}",
		always:  kinds.Workflow, byFields: approvesUnlessRejected,
	},
	{pattern: "*/repo/actions/workflows/**/{enable,disable}", always: kinds.Workflow | kinds.Settings},
	{pattern: "*/repo/check-suites/preferences", always: kinds.Settings},
	{pattern: "*/repo/actions/{runs,jobs,workflows,artifacts,caches}/**", always: kinds.Workflow},
	{pattern: "*/repo/{dispatches,deployments,check-runs,check-suites}/**", always: kinds.Workflow},
	{pattern: "*/{repo/pages/{builds,deployments},agent}/**", always: kinds.Workflow},
	{pattern: "PATCH/repo/{bypass,dismissal}-requests/**", always: kinds.Review, byFields: approvesUnlessRejected},

	{pattern: "*/{repo,org,user}/**/secrets/**", always: kinds.Secret},
	{pattern: "*/{repo/keys,user/{keys,gpg_keys,ssh_signing_keys},org/private-registries}/**", always: credential},
	{pattern: "*/{authorizations,applications,credentials,installation/token,app-manifests}/**", always: credential},
	{pattern: "*/{app/installations/*/access_tokens,admin/{keys,tokens,users/*/authorizations}}/**", always: credential},
	{pattern: "*/{org,enterprises/*}/{credential*,personal-access-token*}/**", always: credential},
	{pattern: "*/**/actions/runners/{*-token,generate-jitconfig}", always: credential},

	{pattern: "*/{notifications/**,repo/{notifications,subscription},gists/*/star}", always: kinds.Other},
	{pattern: "POST/{gists,gists/*/forks,{org,user}/repos}", always: kinds.Create},
	{pattern: "POST/user/{codespaces,codespaces/*/publish}", always: kinds.Create},
	{pattern: "POST/{org,users/*}/{projectsv2/*/{drafts,fields,views},copilot-spaces,campaigns}", always: kinds.Create},
	{pattern: "DELETE/{gists,repo/milestones,user/codespaces}/*", always: kinds.Delete},
	{pattern: "DELETE/{org,users/*}/{projectsv2,copilot-spaces,campaigns}/**", always: kinds.Delete},
	{pattern: "*/{gists/**,{org,users/*}/{projectsv2,copilot-spaces,campaigns}/**}", always: kinds.Edit},
	{pattern: "POST/{org,users/*}/attestations/delete-request", always: kinds.Delete},

	// Reports, uploads and machines, which set nothing up.
	{pattern: "*/repo/code-scanning/{alerts,analyses,codeql,sarifs}/**", always: kinds.Other},
	{pattern: "*/repo/{dependency-graph,security-advisories,{bypass,dismissal}-*}/**", always: kinds.Other},
	{pattern: "*/{repo,org,users/*}/attestations/**", always: kinds.Other},
	{pattern: "*/{org/artifacts,user/codespaces,user-attachments}/**", always: kinds.Other},
	{pattern: "*/{repo,org,user,users,teams,enterprise,enterprises,admin,app,manage,scim}/**", always: kinds.Settings},
}

// Any DELETE is also of the kind delete, but for these. They take one thing off another, or make a commit.
const detachingRoutes = "DELETE/{" +
	"repo/contents/**,repo/{issues,pulls,comments,releases}/**/reactions/*,repo/issues/comments/*/pin," +
	"repo/issues/*/{labels,assignees,lock,sub_issue,dependencies,relates_to,issue-field-values}/**," +
	"repo/pulls/*/requested_reviewers,repo/subscription,notifications/**,gists/*/star," +
	"user/{starred,following,subscriptions}/**}"

var mutationKinds = kindTable{
	{pattern: "{disablePullRequestAutoMerge,dequeuePullRequest}", always: kinds.Edit},
	{pattern: "mergeBranch", always: kinds.Merge | kinds.Commit},
	{pattern: "{merge*,*Merge,*MergeAsync,enqueue*}", always: kinds.Merge},

	{pattern: "{add,submit}PullRequestReview", always: kinds.Review, byFields: reviewEvent},
	{pattern: "addPullRequestReview{Comment,Thread}", always: kinds.Comment, byFields: reviewUnlessReply},
	{pattern: "add*{Comment,Reply}", always: kinds.Comment},
	{pattern: "dismissPullRequestReview", always: kinds.Review},
	{pattern: "updatePullRequestReview", always: kinds.Review | kinds.Edit},
	{pattern: "{resolve,unresolve}ReviewThread", always: kinds.Resolve},

	{pattern: "{*Labelable,{create,update,delete}Label}", always: kinds.Label},
	{pattern: "{close*,archivePullRequest,dismissRepositoryVulnerabilityAlert}", always: kinds.Close},
	{pattern: "setIssueStatus", always: kinds.Edit | kinds.Close}, // a status can be one that closes
	{pattern: "applyPendingIssueSuggestions", always: anySuggestion},
	{pattern: "create{Issue,PullRequest,Discussion}", always: kinds.Create, byFields: bornWith},
	{pattern: "update{Issue,PullRequest,Project,ProjectV2}", byFields: changedFields},

	{pattern: "{create{CommitOnBranch,Ref,LinkedBranch},updatePullRequestBranch}", always: kinds.Commit},
	{pattern: "update{Ref,Refs}"}, // each ref's change gives its kind
	{pattern: "revertPullRequest", always: kinds.Create | kinds.Commit},
	{pattern: "*{Release,PackageVersion}", always: kinds.Release},
	{pattern: "approveDeployments", always: kinds.Workflow | kinds.Approve},
	{pattern: "*{Deployment,Deployments,DeploymentStatus,CheckRun,CheckSuite}", always: kinds.Workflow},
	{pattern: "regenerate*", always: credential},

	{pattern: "{*Sponsor*,*{Reaction,Upvote,PollVote,Star,FileAsViewed,Subscription}}", always: kinds.Other},
	{pattern: "{follow*,unfollow*,*UserList*,changeUserStatus}", always: kinds.Other},
	{pattern: "*{Setting,Settings,Policy,Configuration,Preferences,Limit}", always: kinds.Settings},
	{pattern: "*{Enterprise,Migration,Migrator}*", always: kinds.Settings},
	{pattern: "*{Topic,Environment,VerifiableDomain,BypassUsers,Invitation,ReviewAssignment}*", always: kinds.Settings},
	{pattern: "*{BranchProtection,Ruleset,CustomProperty,IpAllowList,Collaborator}*", always: kinds.Settings},
	{pattern: "{create,update,delete}Issue{Field,Type}", always: kinds.Settings},
	{pattern: "{{update,archive,unarchive,updateTeams}Repository,accessUserNamespaceRepository}", always: kinds.Settings},

	{pattern: "*IssueFieldValue", always: kinds.Edit},
	{pattern: "delete*", always: kinds.Delete},
	{pattern: "{create*,clone*,copy*,import*,convert*ToIssue,addProject{Column,V2DraftIssue}}", always: kinds.Create},
	{pattern: "{update*,reopen*,*{Issue,PullRequest,Discussion,Comment,Project,Review}*}", always: kinds.Edit},
	{pattern: "*{Assignable,Lockable,BlockedBy,RelatesTo}", always: kinds.Edit},
}

// Any mutation of this name is also of the kind delete, but for one that only empties a field.
const (
	deletingMutations  = "delete*"
	detachingMutations = "deleteIssueFieldValue"
)

const (
	credential = kinds.Secret | kinds.Settings
	// The request does not show what a suggestion holds.
	anySuggestion = kinds.Edit | kinds.Label | kinds.Close
)
