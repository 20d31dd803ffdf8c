package fakegithub

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

var releaseRoutes = []route{
	on("GET", "/releases", func(r *restCall) response { return r.showList(r.repo.list("releases")) }),
	on("POST", "/releases", func(r *restCall) response {
		return r.editRelease(r.release(r.repo, text(r.input["tag_name"])), http.StatusCreated)
	}),
	on("GET", "/releases/latest", func(r *restCall) response { return r.show(r.published("")) }),
	on("GET", "/releases/tags/**", func(r *restCall) response { return r.show(r.published(r.param[0])) }),
	on("GET", "/releases/#", func(r *restCall) response { return r.show(r.owned("Release")) }),
	on("PATCH", "/releases/#", func(r *restCall) response { return r.editRelease(r.owned("Release"), http.StatusOK) }),
	on("DELETE", "/releases/#", (*restCall).deleteRelease),
	on("GET", "/releases/#/assets", func(r *restCall) response {
		return r.showList(r.owned("Release").list("releaseAssets"))
	}),
	on("POST", "/releases/#/assets", (*restCall).uploadAsset),
	on("GET", "/releases/assets/#", (*restCall).showAsset),
	on("DELETE", "/releases/assets/#", func(r *restCall) response {
		return discard(r.owned("ReleaseAsset"), "release", "releaseAssets")
	}),
}

var storageRoutes = []route{
	on("GET", "/assets/#", (*restCall).download),
	on("GET", "/job-logs/#", (*restCall).downloadLog),
}

// published returns the newest release that is not a draft and has this tag, or any tag if it is empty.
func (r *restCall) published(tag string) (newest *Node) {
	for _, release := range r.repo.list("releases") {
		if !release.flag("isDraft") && (tag == "" || tag == release.text("tagName")) {
			newest = release
		}
	}
	return newest
}

func (r *restCall) editRelease(release *Node, status int) response {
	if release == nil {
		return notFound
	}
	release.adopt(fields{
		"name": r.input["name"], "description": r.input["body"],
		"isDraft": r.input["draft"], "isPrerelease": r.input["prerelease"],
	}, "name", "description", "isDraft", "isPrerelease")
	r.clearIfNull(release, "description")
	return reply(status, r.view(release))
}

func (r *restCall) deleteRelease() response {
	release := r.owned("Release")
	if release != nil {
		release.fields["repository"] = r.repo
	}
	return discard(release, "repository", "releases")
}

func (r *restCall) uploadAsset() response {
	release, name := r.owned("Release"), r.request.URL.Query().Get("name")
	switch {
	case release == nil || r.service != uploadAPI:
		return notFound
	case release.find("releaseAssets", "name", name) != nil:
		return failure(http.StatusUnprocessableEntity, "ReleaseAsset.name already exists")
	}
	return r.created(r.asset(release, name, r.size))
}

func (r *restCall) showAsset() response {
	asset := r.owned("ReleaseAsset")
	if asset == nil || !strings.Contains(r.request.Header.Get("Accept"), "application/octet-stream") {
		return r.show(asset)
	}
	return redirect(http.StatusFound, fmt.Sprintf("https://%s/assets/%d", storageHost, asset.DatabaseID))
}

// download sends as many zero bytes as were uploaded.
func (r *restCall) download() response {
	asset := ofType("ReleaseAsset", r.byNumber(r.param[0]))
	if asset == nil {
		return notFound
	}
	return response{
		status: http.StatusOK,
		header: http.Header{"Content-Type": {"application/octet-stream"}, "Content-Length": {asset.text("size")}},
		stream: io.LimitReader(zeros{}, int64(integer(asset.get("size")))),
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
