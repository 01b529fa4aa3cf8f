"""UIMA XMI, as INCEpTION, WebAnno and CorefAnnotator write it.

It is read without its type system, since most files come without one.
"""
