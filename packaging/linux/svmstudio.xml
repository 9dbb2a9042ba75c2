<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmstudio-project">
    <comment>SVM Studio project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="svmstudio"/>
    <glob pattern="*.svmproj"/>
  </mime-type>
  <mime-type type="application/x-svmstudio-model">
    <comment>SVM Studio model</comment>
    <sub-class-of type="application/zip"/>
    <icon name="svmstudio"/>
    <glob pattern="*.svmmodel"/>
  </mime-type>
</mime-info>
