#include "config.h"

#include "runn-git.h"

#include "runn-cache.h"
#include "runn-error.h"
#include "runn-git-library.h"

#define FETCHED "refs/heads/fetched"

typedef struct
{
  const char *token;
  gboolean was_asked;
  git_repository *repository;
  const char *directory;
  GStrvBuilder *paths;
  GError *error;
} Export;

static gpointer
start_library (gpointer unused)
{
  git_libgit2_init ();
  const char *authorities = g_getenv ("SSL_CERT_FILE");
  if (authorities != NULL)
    git_libgit2_opts (GIT_OPT_SET_SSL_CERT_LOCATIONS, authorities, NULL);
  return NULL;
}

static int
credentials_cb (git_credential **out, const char *url, const char *user, guint types, void *data)
{
  Export *self = data;
  if (self->token == NULL || self->was_asked)
    {
      g_set_error_literal (&self->error, RUNN_ERROR, RUNN_ERROR_FAILED,
                           self->token == NULL
                               ? "it does not exist, or it is private and GH_TOKEN is not set"
                               : "the server refused the token");
      return GIT_EUSER;
    }
  self->was_asked = TRUE;
  return git_credential_userpass_plaintext_new (out, "x-access-token", self->token);
}

/* Neither `insteadOf` nor a redirect may lead the token to another host. */
static gboolean
fetch_head (Export *self, const char *url)
{
  git_remote_create_options creation;
  git_remote_create_options_init (&creation, GIT_REMOTE_CREATE_OPTIONS_VERSION);
  creation.repository = self->repository;
  creation.flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF;

  git_fetch_options options;
  git_fetch_options_init (&options, GIT_FETCH_OPTIONS_VERSION);
  options.callbacks.credentials = credentials_cb;
  options.callbacks.payload = self;
  options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
  options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
  options.proxy_opts.type = GIT_PROXY_AUTO;

  g_autoptr (git_remote) remote = NULL;
  git_strarray refspecs = { (char *[]){ "+HEAD:" FETCHED }, 1 };
  return git_remote_create_with_opts (&remote, url, &creation) == 0 &&
         git_remote_fetch (remote, &refspecs, &options, NULL) == 0;
}

/* Symbolic links are left out: they could lead to the user's own files. */
static int
write_entry_cb (const char *folder, const git_tree_entry *entry, void *data)
{
  Export *self = data;
  git_filemode_t mode = git_tree_entry_filemode (entry);
  if (mode != GIT_FILEMODE_BLOB && mode != GIT_FILEMODE_BLOB_EXECUTABLE)
    return 0;

  g_autoptr (git_blob) blob = NULL;
  if (git_blob_lookup (&blob, self->repository, git_tree_entry_id (entry)) != 0)
    return -1;

  g_autofree char *name = g_strconcat (folder, git_tree_entry_name (entry), NULL);
  g_autofree char *path = runn_cache_path_within (self->directory, name);
  g_strv_builder_add (self->paths, path + strlen (self->directory) + 1);
  g_autoptr (GBytes) contents =
      g_bytes_new_static (git_blob_rawcontent (blob), git_blob_rawsize (blob));
  return runn_cache_write (path, contents, &self->error) ? 0 : -1;
}

GStrv
runn_git_export (const char *url,
                 const char *token,
                 const char *scratch,
                 const char *directory,
                 GError **error)
{
  static GOnce started = G_ONCE_INIT;
  g_once (&started, start_library, NULL);

  g_autoptr (git_repository) repository = NULL;
  g_autoptr (git_object) tree = NULL;
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  int status = git_repository_init (&repository, scratch, TRUE);
  Export self = {
    .token = token, .repository = repository, .directory = directory, .paths = paths
  };
  if (status == 0 && fetch_head (&self, url) &&
      git_revparse_single (&tree, repository, FETCHED "^{tree}") == 0 &&
      git_tree_walk ((git_tree *) tree, GIT_TREEWALK_PRE, write_entry_cb, &self) == 0)
    return g_strv_builder_end (paths);

  const git_error *cause = git_error_last ();
  if (self.error != NULL)
    g_propagate_error (error, self.error);
  else
    g_set_error_literal (error, RUNN_ERROR, RUNN_ERROR_FAILED,
                         cause == NULL ? "git failed" : cause->message);
  return NULL;
}
