package write

import (
	"strings"

	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// A route is "METHOD/path" with the path in lower case, where "repo" stands for any way
// to name a repository and "org" for an organisation. GitHub takes POST for PATCH, and
// POST is what `gh api` sends unless it is told otherwise.
const (
	messageRoutes = "{POST,PUT,PATCH}/{repo/{issues,pulls,comments}/**,repo/commits/*/**/comments,gists/*/comments/**}"
	releaseRoutes = "*/repo/{releases,releases/*}"
	commitRoutes  = "{{POST,PUT,DELETE}/repo/contents/**,POST/repo/{merges,merge-upstream}}"
	// On these a rule depends on the body's fields, so it has to be JSON.
	fieldRoutes = "{" + messageRoutes + "," + commitRoutes +
		",{POST,PATCH}/{repo,repo/git/refs/*/**},POST/repo/{forks,generate,transfer},PUT/repo/pages}"

	confidingRoutes = "*/{{repo,org,user}/**/secrets/*,{repo,org}/{hooks,import,private-registries}/**," +
		"app/hook/**,applications/**,credentials/revoke}"

	// The body of an upload is a file. On a content route, the field "content" is one.
	uploadRoutes  = "POST/{repo/releases/*/assets,user-attachments/assets}"
	contentRoutes = "*/repo/{contents/**,git/blobs,git/trees}"
	// These can be larger than any limit, and so stream unless they are small.
	bulkRoutes = "{" + uploadRoutes + ",POST/repo/git/blobs}"
)

// A root is a way for a path to start with its target.
type root struct {
	pattern   string
	numbered  bool   // the second segment must be a number
	length    int    // in segments,
	keyLength int    // of which the last ones name the target
	stands    string // what a route has in its place
	kind      owners.Kind
}

// The first that fits counts.
var roots = []root{
	{pattern: "repos/*/*/**", length: 3, keyLength: 2, stands: "repo", kind: owners.Repository},
	{pattern: "repositories/*/**", length: 2, keyLength: 1, stands: "repo", kind: owners.RepositoryID},
	{pattern: "agents/repos/*/*/**", length: 4, keyLength: 2, stands: "agent", kind: owners.Repository},
	{pattern: "agents/swe/*/jobs/*/*/**", length: 6, keyLength: 2, stands: "agent", kind: owners.Repository},
	{pattern: "organizations/*/**", numbered: true, length: 2, keyLength: 1, stands: "org", kind: owners.OwnerID},
	{
		pattern:  "{user/*/projectsv2/*/drafts,users/*/projectsv2/*/views}",
		numbered: true, length: 2, keyLength: 1, stands: "users/*", kind: owners.UserID,
	},
	{pattern: "{orgs,organizations}/*/**", length: 2, keyLength: 1, stands: "org", kind: owners.Owner},
	{
		pattern: "{users/*/{projectsv2,packages,attestations,copilot-spaces}/**,user/*/projectsv2/*/drafts}",
		length:  2, keyLength: 1, stands: "users/*", kind: owners.Owner,
	},
}

func (r root) fits(path []string) bool {
	if !route.Match(r.pattern, strings.ToLower(strings.Join(path, "/"))) {
		return false
	}
	return !r.numbered || IsNumber(path[1])
}

// A row gives the routes or mutations that match its pattern a meaning.
type row struct{ pattern, means string }

// A table's last row that matches counts, so an exception follows its rule.
type table []row

func (t table) lookUp(name string) (meaning string) {
	for _, r := range t {
		if route.Match(r.pattern, name) {
			meaning = r.means
		}
	}
	return meaning
}

// accountRoutes gives the kind of account write.
var accountRoutes = table{
	{pattern: "*/gists/**", means: policy.Gists},
	{pattern: "POST/repo/forks", means: policy.Forks},
	{pattern: "*/user/{keys,gpg_keys,ssh_signing_keys}/**", means: policy.Keys},
	{pattern: "*/user/{starred,following,blocks,subscriptions,social_accounts}/**", means: policy.Social},
	{pattern: "*/{notifications,event-subscriptions}/**", means: policy.Notifications},
	{pattern: "*/{user/codespaces/**,repo/codespaces,repo/pulls/*/codespaces}", means: policy.Codespaces},
	{pattern: "POST/{user/repos,repo/generate,user/codespaces/*/publish}", means: policy.Repos},
}

// What makes a write an admin action, as a refusal words it.
const (
	changesAccess     = "changes who has access"
	changesProtection = "changes what protects a branch"
	changesDeploying  = "changes who may deploy"
	changesProperties = "changes the custom properties by which rulesets pick repositories"
	publishesPages    = "publishes a repository's files as a website"
	ordinary          = ""
)

var adminRoutes = table{
	{pattern: "DELETE/{repo,org}", means: "deletes a repository or an organisation"},
	{pattern: "*/repo/transfer", means: "transfers a repository"},
	{pattern: "*/{repo,org}/{rulesets,pre-receive-hooks}/**", means: changesProtection},
	{pattern: "*/repo/{branches/*/**/protection,tags/protection}/**", means: changesProtection},
	{pattern: "*/{repo,org/settings}/immutable-releases/**", means: "changes what protects a release"},
	{pattern: "*/{repo,org}/{properties,org-properties}/**", means: changesProperties},
	{pattern: "*/repo/environments/*/**", means: changesDeploying},
	{pattern: "*/repo/environments/*/**/{secrets/*,variables,variables/*}", means: ordinary},
	{pattern: "*/repo/{collaborators,invitations,keys}/**", means: changesAccess},
	{pattern: "{POST,PATCH}/org", means: changesAccess},
	{pattern: "*/org/{memberships,outside_collaborators,invitations,blocks}/**", means: changesAccess},
	{pattern: "*/org/{members/*,{teams,team,security-managers}/**}", means: changesAccess},
	{pattern: "*/org/{organization-roles,custom_roles,custom-repository-roles}/**", means: changesAccess},
	{pattern: "*/org/{personal-access-token*,credential-authorizations}/**", means: changesAccess},
	{pattern: "*/org/{codespaces/access,dependabot/repository-access}/**", means: changesAccess},
	{pattern: "*/org/copilot/{billing,coding-agent/permissions,content_exclusion}/**", means: changesAccess},
	{pattern: "*/{org,users/*}/copilot-spaces/*/collaborators/**", means: changesAccess},
	{pattern: "*/{repo,org}/actions/{permissions,policies,runner-groups}/**", means: changesAccess},
	{pattern: "*/{repo,org}/actions/runners/{registration-token,remove-token,generate-jitconfig}", means: changesAccess},
	{
		pattern: "{POST,PATCH}/{repo,org}/{hooks,hooks/*,hooks/*/config}",
		means:   "sends a repository's events to another server",
	},
	{pattern: "POST/org/migrations", means: "exports repositories"},
	{pattern: "POST/repo/pages", means: publishesPages},
	{pattern: "{POST,PUT,PATCH}/repo/import", means: "replaces a repository's history"},
}

// The fields that make an edit of a repository an admin action, whatever their value.
var adminSettings = []struct{ field, means string }{
	{field: "private", means: changesAccess},
	{field: "visibility", means: changesAccess},
	{field: "allow_forking", means: changesAccess},
	{field: "default_branch", means: changesProtection},
}
