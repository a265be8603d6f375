package sheet

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqsweep/internal/suggest"
)

const documentID = "1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms"

// google is a local server that gives the replies that Google documents.
type google struct {
	*httptest.Server
	*http.ServeMux
	// mishaps answer the next requests, one each.
	mishaps chan http.HandlerFunc
}

func newGoogle(t *testing.T) *google {
	g := &google{ServeMux: http.NewServeMux(), mishaps: make(chan http.HandlerFunc, 10)}
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case mishap := <-g.mishaps:
			mishap(w, r)
		default:
			g.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(g.Close)
	book := asXLSX(t, tab{"Main", parseCSV(t, clean)}, tab{"More", grid{{"table", "column"}, {"geo.stops", "name"}}})
	redirect := func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/content?"+strings.Replace(r.URL.RawQuery, "output", "format", 1), http.StatusTemporaryRedirect)
	}
	g.HandleFunc("GET /spreadsheets/d/"+documentID+"/export", redirect)
	g.HandleFunc("GET /spreadsheets/d/e/2PACX-published/pub", redirect)
	g.HandleFunc("GET /content", func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.RawQuery {
		case "format=csv&gid=7":
			fmt.Fprint(w, clean)
		case "format=xlsx":
			fmt.Fprint(w, book)
		default:
			reply(http.StatusBadRequest, loginPage)(w, r)
		}
	})
	g.HandleFunc("GET /ServiceLogin", reply(http.StatusOK, loginPage))
	return g
}

const loginPage = "<!doctype html><html><title>Google Sheets: Sign-in</title>\ntable,column\na.b,c\n</html>"

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (g *google) fail(times int, mishap http.HandlerFunc) {
	for range times {
		g.mishaps <- mishap
	}
}

func (g *google) options(t *testing.T) Options {
	return Options{DocsURL: g.URL, APIURL: g.URL, CacheDir: t.TempDir()}
}

func (g *google) link(rest string) string { return g.URL + "/spreadsheets/d/" + documentID + rest }

func TestLinksAsBrowsersShowThem(t *testing.T) {
	g := newGoogle(t)
	one, all := []string{"city.kinds", "city.trips"}, []string{"city.kinds", "city.trips", "geo.stops"}
	for link, want := range map[string][]string{
		g.link("/edit#gid=7"):                               one,
		g.link("/edit?gid=0#gid=7&range=A1"):                one,
		g.link("/export?format=csv&gid=7"):                  one,
		g.link("/edit?usp=sharing"):                         all,
		g.URL + "/content?format=csv&gid=7":                 one,
		g.URL + "/spreadsheets/u/1/d/" + documentID:         all,
		g.URL + "/spreadsheets/d/e/2PACX-published/pubhtml": all,
	} {
		r, _ := newReader(g.options(t))
		s, err := r.Read(t.Context(), link)
		must(t, err)
		equal(t, s.Names(), want)
	}
	r, _ := newReader(g.options(t))
	r.Tabs = []string{"More"}
	s, err := r.Read(t.Context(), g.link("/edit#gid=7"))
	must(t, err)
	equal(t, s.Names(), []string{"geo.stops"})
}

func TestTooManyRequestsAreWaitedOut(t *testing.T) {
	g := newGoogle(t)
	g.fail(4, reply(http.StatusTooManyRequests, ""))
	r, _ := newReader(g.options(t))
	s, err := r.Read(t.Context(), g.link("/edit#gid=7"))
	must(t, err)
	equal(t, outline(s), outline(read(t, clean)))
}

func TestTheLastGoodCopyStandsIn(t *testing.T) {
	for name, c := range map[string]struct {
		times   int
		mishap  http.HandlerFunc
		cause   string
		mistake bool
	}{
		"login page": {1, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/ServiceLogin", http.StatusFound) }, "Anyone with the link", true},
		"401":        {1, reply(http.StatusUnauthorized, loginPage), "Anyone with the link", true},
		"deleted":    {1, reply(http.StatusNotFound, ""), "404", true},
		"emptied":    {1, reply(http.StatusOK, ""), "no header row", true},
		"no rows":    {1, reply(http.StatusOK, "table,column\n"), "describes no column", true},
		"quota":      {7, reply(http.StatusTooManyRequests, ""), "429", false},
		"outage":     {3, reply(http.StatusServiceUnavailable, ""), "503", false},
		"silence":    {1, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "sheets.timeout", false},
		"cut short": {1, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			fmt.Fprint(w, clean)
		}, "unexpected EOF", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGoogle(t)
			r, log := newReader(g.options(t))
			r.UseCopy = true
			failing := func(r Reader) (Sheet, error) {
				if g.fail(c.times, c.mishap); name == "silence" || name == "cut short" {
					r.Timeout = 900 * time.Millisecond // too short for a second attempt
				}
				return r.Read(t.Context(), g.link("/edit#gid=7"))
			}
			_, err := failing(r)
			mentions(t, err, c.cause, "no earlier copy")
			equal(t, errors.As(err, new(suggest.Mistake)), c.mistake)

			good, err := r.Read(t.Context(), g.link("/edit?usp=sharing#gid=7"))
			must(t, err)
			for range 2 { // a bad answer does not replace the copy
				copied, err := failing(r)
				must(t, err)
				equal(t, outline(copied), outline(good))
			}
			mentions(t, log, "last good copy", c.cause)

			r.UseCopy = false
			_, err = failing(r)
			mentions(t, err, c.cause)
			equal(t, strings.Contains(fmt.Sprint(log, err), documentID), false)
		})
	}
}

// serviceAccount lets one account into the API, and returns its key file.
func (g *google) serviceAccount(t *testing.T) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	g.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		parts := strings.Split(r.FormValue("assertion"), ".")
		claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
		signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
		digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
		if err := rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature); err != nil {
			t.Error(err)
		}
		mentions(t, string(claims), "robot@example.com", "spreadsheets.readonly")
		fmt.Fprint(w, `{"access_token": "let-in", "token_type": "Bearer", "expires_in": 3599}`)
	})
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	text, err := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "robot@example.com", "token_uri": g.URL + "/token",
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})),
	})
	path := filepath.Join(t.TempDir(), "key.json")
	must(t, err, os.WriteFile(path, text, 0o600))
	return path
}

func TestAPrivateSheet(t *testing.T) {
	g := newGoogle(t)
	r, _ := newReader(g.options(t))
	r.Credentials = g.serviceAccount(t)
	// The API leaves out trailing empty cells and rows, and every field that is zero.
	values := map[string]string{
		"'Anna''s'": `{"values": [["Витрины"], [], ["Таблица", "Атрибут", "Ключ", "Макс", "Описание"], ["city.trips", "id", true], ["", "leg"], [], ["", "speed", false, 120.5, "км/ч"]]}`,
		"'Stops'":   `{"values": [["table", "column"], ["geo.stops", "name"]]}`,
		"'Empty'":   `{}`,
	}
	overQuota := true
	g.HandleFunc("GET /v4/spreadsheets/{id}", func(w http.ResponseWriter, r *http.Request) {
		equal(t, r.Header.Get("Authorization"), "Bearer let-in")
		if r.PathValue("id") != documentID {
			reply(http.StatusForbidden, `{"error": {"code": 403, "message": "The caller does not have permission", "status": "PERMISSION_DENIED"}}`)(w, r)
			return
		}
		fmt.Fprint(w, `{"sheets": [
			{"properties": {"title": "Anna's", "sheetType": "GRID"}, "merges": [{"startRowIndex": 3, "endRowIndex": 5, "startColumnIndex": 2, "endColumnIndex": 3}]},
			{"properties": {"sheetId": 7, "title": "Stops"}}, {"properties": {"sheetId": 8, "title": "Empty"}},
			{"properties": {"sheetId": 9, "title": "Chart", "sheetType": "OBJECT"}}]}`)
	})
	g.HandleFunc("GET /v4/spreadsheets/"+documentID+"/values:batchGet", func(w http.ResponseWriter, r *http.Request) {
		if overQuota {
			overQuota = false
			reply(http.StatusTooManyRequests, `{"error": {"code": 429, "message": "Quota exceeded", "status": "RESOURCE_EXHAUSTED"}}`)(w, r)
			return
		}
		var ranges []string
		for _, name := range r.URL.Query()["ranges"] {
			ranges = append(ranges, values[name])
		}
		fmt.Fprintf(w, `{"valueRanges": [%s]}`, strings.Join(ranges, ","))
	})

	s, err := r.Read(t.Context(), g.link("/edit"))
	must(t, err)
	equal(t, s.Names(), []string{"city.trips", "geo.stops"})
	equal(t, tagsOf(s["city.trips"].Columns), "id:PK leg:PK speed:Range(..120.5)")
	mentions(t, s["city.trips"].places["speed"], `tab "Anna's", row 7`)

	s, err = r.Read(t.Context(), g.link("/edit#gid=0"))
	must(t, err)
	equal(t, s.Names(), []string{"city.trips"})

	_, err = r.Read(t.Context(), g.link("/edit#gid=5"))
	mentions(t, err, "no tab with gid=5")
	_, err = r.Read(t.Context(), g.link("-other/edit"))
	mentions(t, err, "The caller does not have permission", "share it with robot@example.com")
	g.fail(1, reply(http.StatusBadRequest, `{"error": "invalid_grant", "error_description": "Invalid JWT Signature."}`))
	_, err = r.Read(t.Context(), g.link("/edit"))
	mentions(t, err, "cannot log in", "invalid_grant")
}
