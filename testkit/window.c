// Opens a Flutter window on an asset folder, as an app's generated Linux runner does.
// It loads GTK by name, so that it compiles without the headers of the Debian that it runs on.
#include <dlfcn.h>
#include <stdio.h>

#define CALL(name, ...) ((void *(*)())dlsym(engine, #name))(__VA_ARGS__)

int main(int count, char **args) {
  void *engine = dlopen("libflutter_linux_gtk.so", RTLD_NOW | RTLD_GLOBAL);
  if (!engine || count != 3) {
    fprintf(stderr, "%s\n", engine ? "Usage: window ASSETS LIBAPP" : dlerror());
    return 1;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  CALL(gtk_init, NULL, NULL);
  void *project = CALL(fl_dart_project_new);
  CALL(fl_dart_project_set_assets_path, project, args[1]);
  CALL(fl_dart_project_set_aot_library_path, project, args[2]);
  void *window = CALL(gtk_window_new, 0);
  void *view = CALL(fl_view_new, project);
  CALL(gtk_window_set_title, window, "Flutter under test");
  CALL(gtk_window_set_default_size, window, 800, 600);
  CALL(gtk_container_add, window, view);
  CALL(gtk_widget_show_all, window);
  CALL(gtk_widget_grab_focus, view);
  CALL(gtk_main);
  return 0;
}
