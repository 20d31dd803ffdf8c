package fakegithub

import (
	"encoding/base64"
	"net/http"
	"strings"
)

// publicKey is the Curve25519 base point: valid for sealing a secret, which is then thrown away.
var publicKey = fields{"key_id": "1", "key": base64.StdEncoding.EncodeToString(append([]byte{9}, make([]byte, 31)...))}

// accountRoutes holds the routes outside any repository.
var accountRoutes = []route{
	on("GET", "/?", constant(fields{})),
	on("GET", "/meta", (*restCall).meta),
	on("GET", "/rate_limit", constant(fields{"rate": fields{"limit": 5000, "remaining": 4999}})),
	on("GET", "/user", (*restCall).currentUser),
	on("GET", "/user/(?:keys|gpg_keys|ssh_signing_keys)", constant([]any{})),
	on("GET", "/user/#", func(r *restCall) response { return r.show(ofType("User", r.byNumber(r.param[0]))) }),
	on("GET", "/organizations/#", func(r *restCall) response {
		return r.show(ofType("Organization", r.byNumber(r.param[0])))
	}),
	on("GET", "/(?:users|orgs)/*", func(r *restCall) response { return r.show(r.namedAccount()) }),
	on("GET", "/(?:users|orgs)/*/repos", func(r *restCall) response {
		return r.showList(r.namedAccount().list("repositories"))
	}),
	on("GET", "/(?:user|orgs/[^/]+)/*/secrets/public-key", constant(publicKey)),
	on("GET", "/search/issues", (*restCall).searchIssues),
	on("GET", "/gists", func(r *restCall) response { return r.showList(r.viewer.list("gists")) }),
	on("GET", "/gists/*", func(r *restCall) response { return r.show(r.viewer.find("gists", "name", r.param[0])) }),
	on("POST", "/gists", (*restCall).createGist),
	on("POST", "/user/repos", func(r *restCall) response { return r.createRepo(r.viewer) }),
	on("POST", "/orgs/*/repos", func(r *restCall) response { return r.createRepo(r.namedAccount()) }),
	on("POST", "/user-attachments/assets", (*restCall).attach),
}

func (r *restCall) namedAccount() *Node { return r.accounts[strings.ToLower(r.param[0])] }

func (r *restCall) meta() response {
	if r.site == enterprise {
		return reply(http.StatusOK, fields{"installed_version": "3.16.0"})
	}
	return reply(http.StatusOK, fields{"verifiable_password_authentication": false})
}

func (r *restCall) currentUser() response {
	if r.token.app {
		return failure(http.StatusForbidden, "Resource not accessible by integration")
	}
	return r.show(r.token.viewer)
}

func (r *restCall) searchIssues() response {
	found := r.views(r.search(r.request.URL.Query().Get("q")))
	return reply(http.StatusOK, fields{"total_count": len(found), "items": found})
}

func (r *restCall) createGist() response {
	files, _ := r.input["files"].(fields)
	gist := r.gist(r.viewer, text(r.input["description"]), files)
	gist.fields["isPublic"] = r.input["public"] == true
	return r.created(gist)
}

func (r *restCall) createRepo(owner *Node) response {
	if owner == nil {
		return notFound
	}
	name := text(r.input["name"])
	if existing, moved := r.findRepo(owner.text("login") + "/" + name); existing != nil && !moved {
		return failure(http.StatusUnprocessableEntity, "Name already exists on this account")
	}
	repo := r.repository(owner, name, "ADMIN")
	r.write.landOn(repo)
	return r.created(repo)
}

func (r *restCall) attach() response {
	address := "https://" + r.site.host + "/user-attachments/assets/" + text(len(r.writes)+1)
	return reply(http.StatusCreated, fields{"url": address})
}
