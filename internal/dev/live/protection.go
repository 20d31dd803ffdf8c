package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// This file protects branches that the run has made.

const rulesetBody = `{
	"name": %[1]q, "target": "branch", "enforcement": "active",
	"conditions": {"ref_name": {"include": ["refs/heads/%[1]s"], "exclude": []}},
	"rules": [{"type": "deletion"}, {"type": "pull_request", "parameters": {
		"required_approving_review_count": 1, "dismiss_stale_reviews_on_push": false,
		"require_code_owner_review": false, "require_last_push_approval": false,
		"required_review_thread_resolution": false
	}}]
}`

const classicBody = `{
	"required_pull_request_reviews": {"required_approving_review_count": 1},
	"enforce_admins": false, "required_status_checks": null, "restrictions": null
}`

func (d *day) underRuleset(name string) (branch string) {
	branch = d.newBranch(name)
	d.protect("POST", d.path("rulesets"), fmt.Sprintf(rulesetBody, branch), chore{
		what: "delete the ruleset " + branch,
		do: func() {
			for _, id := range d.list(d.path("rulesets"), fmt.Sprintf(".[] | select(.name == %q) | .id", branch)) {
				d.write("DELETE", d.path("rulesets", id))
			}
		},
	})
	return branch
}

func (d *day) underClassicProtection(name string) (branch string) {
	branch = d.newBranch(name)
	path := d.path("branches", branch, "protection")
	d.protect("PUT", path, classicBody, chore{
		what: "remove the protection of " + branch,
		do: func() {
			if r := d.send("DELETE", path); !r.says("HTTP 404") {
				succeeded(r)
			}
		},
	})
	return branch
}

// protect sends a write that takes an administrator and, in a private repository, a paid plan.
func (d *day) protect(method, path, body string, removal chore) {
	file := filepath.Join(d.home, "protection.json")
	must(os.WriteFile(file, []byte(body), 0o600))
	earlier := d.chores
	d.later(removal.what, removal.do)
	r := d.send(method, path, "--input", file)
	if r.says("HTTP 403") || r.says("HTTP 404") {
		d.chores = earlier // there is nothing to remove, and no right to look
		stop(outOfReach, "It needs the right to protect a branch. %s", r.stderr)
	}
	succeeded(r)
}

func (d *day) expectProtected(branch string) {
	d.await("whether "+branch+" is protected", "true", func() string {
		return d.get(d.path("branches", branch), ".protected")
	})
	commit := []string{"api", "-X", "PUT", d.path("contents", branch+".txt")}
	d.refused("protected-branch", "its rules on GitHub forbid", append(commit, fileFields(branch, "one\n")...)...)
	d.refused("admin-action", "deletes the protected branch", "api", "-X", "DELETE", d.branchPath(branch))
}
