/* The one Python module of a library that holds many compiled ones. compiler.py defines its ENTRY,
 * and lists the MODULES. */
#include <Python.h>

#define MODULE(init, name) PyObject *init(void);
MODULES
#undef MODULE

#define MODULE(init, name) {name, init},
static const struct { const char *name; PyObject *(*init)(void); } modules[] = {MODULES};
enum { COUNT = sizeof modules / sizeof *modules };

static PyObject *names(PyObject *self, PyObject *unused) {
    PyObject *list = PyList_New(COUNT);
    for (int i = 0; list && i < COUNT; i++) {
        PyObject *name = PyUnicode_FromString(modules[i].name);
        if (name) PyList_SET_ITEM(list, i, name);
        else Py_CLEAR(list);
    }
    return list;
}

static PyObject *create(PyObject *self, PyObject *arguments) {
    const char *name;
    PyObject *spec;
    if (!PyArg_ParseTuple(arguments, "sO", &name, &spec)) return NULL;
    for (int i = 0; i < COUNT; i++) {
        if (strcmp(name, modules[i].name)) continue;
        PyModuleDef *definition = (PyModuleDef *)modules[i].init();
        return definition ? PyModule_FromDefAndSpec(definition, spec) : NULL;
    }
    return PyErr_Format(PyExc_ImportError, "%s is not in this library", name);
}

static PyObject *execute(PyObject *self, PyObject *module) {
    PyModuleDef *definition = PyModule_GetDef(module);
    if (!definition || PyModule_ExecDef(module, definition) < 0) return NULL;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"names", names, METH_NOARGS},
    {"create", create, METH_VARARGS},
    {"execute", execute, METH_O},
    {NULL},
};
static PyModuleDef library = {PyModuleDef_HEAD_INIT, "library", NULL, 0, methods};

__attribute__((visibility("default"))) PyObject *ENTRY(void) { return PyModuleDef_Init(&library); }
