package fakegithub

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// restNames maps the fields that REST shows as they are to its names for them.
var restNames = map[string]string{
	"login": "login", "name": "name", "number": "number", "title": "title", "body": "body", "color": "color",
	"description": "description", "path": "path", "line": "line", "originalLine": "original_line", "diffHunk": "diff_hunk",
	"size": "size", "contentType": "content_type", "tagName": "tag_name", "oid": "sha", "patch": "patch",
	"createdAt": "created_at", "updatedAt": "updated_at", "publishedAt": "published_at", "submittedAt": "submitted_at",
}

// view returns n as REST shows it, or nil if n is nil.
func (c *call) view(n *Node) fields {
	if n == nil {
		return nil
	}
	view := fields{"id": n.DatabaseID, "node_id": n.ID, "html_url": c.webURL(n)}
	for field, name := range restNames {
		if value, ok := n.fields[field]; ok {
			view[name] = value
		}
	}
	if _, ok := n.fields["author"]; ok {
		view["user"] = c.view(n.link("author"))
	}
	if slices.Contains(aConversation, n.Type) {
		maps.Copy(view, fields{
			"labels": c.views(n.list("labels")), "assignees": c.views(n.list("assignees")),
			"milestone": c.view(n.link("milestone")), "locked": n.flag("locked"),
		})
	}
	maps.Copy(view, c.particulars(n))
	return view
}

func (c *call) views(list []*Node) []fields {
	views := make([]fields, len(list))
	for i, n := range list {
		views[i] = c.view(n)
	}
	return views
}

func (c *call) particulars(n *Node) fields {
	base := "/repos/" + n.repo.text("nameWithOwner")
	switch n.Type {
	case "User", "Organization":
		return fields{"type": n.Type}
	case "Bot":
		return fields{"type": n.Type, "login": n.text("login") + "[bot]"}
	case "Repository":
		return c.repoParticulars(n)
	case "Issue":
		view := fields{"state": restState(n), "state_reason": nil, "repository_url": c.site.api + base}
		if reason := n.text("stateReason"); reason != "" {
			view["state_reason"] = strings.ToLower(reason)
		}
		return view
	case "Reaction":
		return fields{"content": restContent(n), "user": c.view(n.link("user"))}
	case "PullRequest":
		return fields{
			"state": restState(n), "draft": n.flag("isDraft"), "merged": n.text("state") == "MERGED",
			"mergeable_state": strings.ToLower(n.text("mergeStateStatus")), "repository_url": c.site.api + base,
			"head": fields{"ref": n.text("headRefName"), "sha": n.text("headRefOid"), "repo": c.view(n.link("headRepository"))},
			"base": fields{"ref": n.text("baseRefName"), "sha": n.text("baseRefOid"), "repo": c.view(n.repo)},
		}
	case "PullRequestChangedFile":
		return fields{"filename": n.text("path"), "status": strings.ToLower(n.text("changeType"))}
	case "PullRequestReview":
		return fields{"state": n.text("state"), "commit_id": n.link("commit").text("oid")}
	case "PullRequestReviewComment":
		view := fields{"url": fmt.Sprintf("%s%s/pulls/comments/%d", c.site.api, base, n.DatabaseID)}
		links := map[string]string{"replyTo": "in_reply_to_id", "pullRequestReview": "pull_request_review_id"}
		for field, name := range links {
			if linked := n.link(field); linked != nil {
				view[name] = linked.DatabaseID
			}
		}
		return view
	case "IssueComment":
		return fields{"url": fmt.Sprintf("%s%s/issues/comments/%d", c.site.api, base, n.DatabaseID)}
	case "Ref":
		commit, classic := fields{"sha": n.link("target").text("oid")}, n.link("branchProtectionRule") != nil
		return fields{
			"ref": n.text("prefix") + n.text("name"), "commit": commit, "object": commit,
			"protected": classic || len(n.list("rules")) > 0, "protection": protectionSummary(n),
		}
	case "RepositoryRule":
		view := fields{
			"type":                strings.ToLower(n.text("type")),
			"ruleset_source_type": "Repository", "ruleset_source": n.repo.text("nameWithOwner"),
		}
		if n.text("type") == "REQUIRED_STATUS_CHECKS" {
			view["parameters"] = requiredChecksView(n)
		}
		if ruleset := n.link("repositoryRuleset"); ruleset != nil {
			view["ruleset_id"] = ruleset.DatabaseID
		}
		return view
	case "RepositoryRuleset":
		return fields{
			"enforcement": "active", "target": "branch", "current_user_can_bypass": "always", "rules": c.views(n.list("rules")),
		}
	case "Release":
		path := fmt.Sprintf("%s/releases/%d", base, n.DatabaseID)
		return fields{
			"url": c.site.api + path, "upload_url": c.site.uploads + path + "/assets{?name,label}",
			"body": n.text("description"), "author": c.view(n.link("author")),
			"draft": n.flag("isDraft"), "prerelease": n.flag("isPrerelease"), "assets": c.views(n.list("releaseAssets")),
		}
	case "ReleaseAsset":
		return fields{
			"url":   fmt.Sprintf("%s%s/releases/assets/%d", c.site.api, base, n.DatabaseID),
			"state": "uploaded", "browser_download_url": c.webURL(n),
		}
	case "Gist":
		return fields{"id": n.text("name"), "owner": c.view(n.owner), "files": n.get("contents")}
	}
	return nil
}

var permissionLevels = []string{"READ", "TRIAGE", "WRITE", "MAINTAIN", "ADMIN"}

func (c *call) repoParticulars(repo *Node) fields {
	view := fields{
		"full_name": repo.text("nameWithOwner"), "owner": c.view(repo.owner),
		"default_branch": repo.link("defaultBranchRef").text("name"),
		"url":            c.site.api + "/repos/" + repo.text("nameWithOwner"), "clone_url": c.webURL(repo) + ".git",
		"private": repo.flag("isPrivate"), "fork": repo.flag("isFork"), "archived": repo.flag("isArchived"),
	}
	if parent := repo.link("parent"); parent != nil {
		view["parent"] = c.view(parent)
	}
	if c.token != nil && !c.token.app {
		level, permissions := slices.Index(permissionLevels, repo.text("viewerPermission")), fields{}
		for i, name := range []string{"pull", "triage", "push", "maintain", "admin"} {
			permissions[name] = i <= level
		}
		view["permissions"] = permissions
	}
	return view
}

func restState(n *Node) string {
	if n.text("state") == "OPEN" {
		return "open"
	}
	return "closed"
}
