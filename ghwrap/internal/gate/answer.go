package gate

import (
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/route"
)

// readsAnswer reports whether resp is git's report on a push, or JSON from the API.
func readsAnswer(r *write.Request, resp *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	fromAPI := r.Path != nil && mediaType == "application/json" && !asksForFile(r)
	return fromAPI || r.Push != nil
}

// asksForFile recognises a raw file or an asset, which can be JSON too, but is
// somebody's text. On any other route "raw" only picks the form of a comment's body.
func asksForFile(r *write.Request) bool {
	const files = "{repos/*/*,repositories/*}/{contents,readme,license,git/blobs,releases/assets}/**"
	accept := r.HTTP.Header.Get("Accept")
	wantsRaw := strings.Contains(accept, "raw") || strings.Contains(accept, "octet-stream")
	return wantsRaw && route.Match(files, strings.ToLower(strings.Join(r.Path, "/")))
}

// idsIn returns the IDs that an answer holds, each once.
func idsIn(r *write.Request, answer []byte) []string {
	var ids []string
	// An answer that was cut at the limit still yields its first IDs.
	_ = write.EachValue(answer, func(key, value string, _ int) {
		if id := idIn(r, key, value); id != "" {
			ids = append(ids, id)
		}
	})
	slices.Sort(ids)
	return slices.Compact(ids)
}

// idIn returns the ID that a value of the answer holds. The field decides, not
// the value's shape, so an ID inside somebody's text never counts.
func idIn(r *write.Request, key, value string) string {
	switch {
	case onlyFields(r, key, isIDField):
		// A node ID that the request spelled out is an echo. A REST number was found under the path's owner.
		isRESTNumber := r.GraphQL == nil && write.IsNumber(value)
		if isRESTNumber || !r.Names(value) {
			return value
		}
	case onlyFields(r, key, isLinkField):
		// gh prints a new comment's link, and never its number.
		for _, mark := range []string{"#issuecomment-", "#discussion_r", "#pullrequestreview-", "#commitcomment-"} {
			if _, number, _ := strings.Cut(value, mark); write.IsNumber(number) {
				return number
			}
		}
	}
	return ""
}

// onlyFields reports whether every field that key can stand for is of a kind.
// In GraphQL, an alias can give somebody's text the same key as an ID or a link.
func onlyFields(r *write.Request, key string, is func(field string) bool) bool {
	if r.GraphQL == nil {
		return is(key)
	}
	fields := r.GraphQL.Fields(key)
	for _, field := range fields {
		if !is(field) {
			return false
		}
	}
	return len(fields) > 0
}

func isIDField(name string) bool {
	switch name {
	case "clientMutationId", "externalId", "external_id": // whatever their writer chose
		return false
	}
	return name == "id" || strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "Id")
}

func isLinkField(name string) bool {
	return slices.Contains([]string{"url", "html_url", "permalink", "resourcePath"}, name)
}

// A link is the address of what was written, and how deep in the answer it stood.
type link struct {
	url   string
	depth int
}

// resultLink returns the outermost link in the answer, which is the written thing's own.
func resultLink(r *write.Request, answer []byte) (found link) {
	_ = write.EachValue(answer, func(key, value string, depth int) {
		isLink := depth == 1 && (key == "html_url" || key == "browser_download_url")
		if r.GraphQL != nil {
			isLink = onlyFields(r, key, func(field string) bool { return field == "url" })
		}
		if isLink && (found.url == "" || depth < found.depth) {
			found = link{url: value, depth: depth}
		}
	})
	return found
}
