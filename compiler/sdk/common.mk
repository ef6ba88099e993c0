# The rules that a BrookGPU Makefile includes. It sets ROOTDIR to this folder, and some of these:
#
#   EXECUTABLE, STATIC_LIBRARY or SHARED_LIBRARY   what to make, in $(ROOTDIR)/bin
#   FILES            the .br, .bri, .cpp and .c files, without their suffixes
#   LIBRARIES        usually $(RUNTIME_LIBS)
#   SUBDIRS          folders with Makefiles of their own
#   EXTRAINCLUDEDIR, CFLAGS, LDFLAGS, BRCCFLAGS, and RELEASE=1 to optimise

ROOTDIR ?= .
BROOKDIR ?= $(ROOTDIR)
BINDIR := $(ROOTDIR)/bin
OBJDIR := built
INCLUDEDIR := $(BROOKDIR)/include
BRCC := $(BROOKDIR)/bin/brcc
OS ?= $(shell uname -s)
OBJSUFFIX := .o
C_INCLUDE_FLAG := -I
LD_LIBDIR_FLAG := -L
RUNTIME_LIBS := brook pthread dl

CFLAGS += -I. $(addprefix -I,$(INCLUDEDIR) $(EXTRAINCLUDEDIR)) $(if $(RELEASE),-O3,-g) -fpermissive -Wno-narrowing
LDFLAGS += -L$(BINDIR) -L$(BROOKDIR)/bin $(addprefix -l,$(LIBRARIES))
OBJS := $(FILES:%=$(OBJDIR)/%.o)
BINARY := $(or $(EXECUTABLE),$(STATIC_LIBRARY:%=lib%.a),$(SHARED_LIBRARY:%=lib%.so))
HEADERS := $(patsubst %,$(OBJDIR)/%.hpp,$(basename $(wildcard *.brh *.brhi)))

all: $(SUBDIRS) $(BINARY:%=$(BINDIR)/%)

$(SUBDIRS):
	$(MAKE) -C $@

release:
	$(MAKE) RELEASE=1

run: all
	$(BINDIR)/$(BINARY) $(args)

# The program must print the words of NAME.gold.
regression: all
	for folder in $(REGRESSIONDIRS); do $(MAKE) -C $$folder regression || exit 1; done
	$(if $(EXECUTABLE),$(BINDIR)/$(BINARY) | diff -w - $(EXECUTABLE).gold)

clean:
	for folder in $(SUBDIRS); do $(MAKE) -C $$folder clean; done
	rm -rf $(OBJDIR) $(BINARY:%=$(BINDIR)/%)

ifdef BINARY
$(BINDIR)/$(BINARY): $(ADDITIONAL_DEPENDANCIES) $(OBJS)
	mkdir -p $(@D)
	$(if $(STATIC_LIBRARY),$(AR) rcs $@ $(OBJS),$(CXX) $(if $(SHARED_LIBRARY),-shared) -o $@ $(OBJS) $(LDFLAGS))
endif

COMPILE = mkdir -p $(@D) && $(CXX) $(CFLAGS) $(if $(SHARED_LIBRARY),-fPIC) -MMD -MP -o $@ -c -x c++ $<
TRANSLATE = mkdir -p $(@D) && $(BRCC) $(BRCCFLAGS) -o $(OBJDIR)/$*
PREPROCESS = mkdir -p $(@D) && $(CXX) -E -x c $< -o

$(OBJDIR)/%.o: %.cpp | $(HEADERS)
	$(COMPILE)
$(OBJDIR)/%.o: %.c | $(HEADERS)
	$(COMPILE)
$(OBJDIR)/%.o: $(OBJDIR)/%.cpp | $(HEADERS)
	$(COMPILE)
$(OBJDIR)/%.cpp: %.bri
	$(PREPROCESS) $(OBJDIR)/$*.br && $(TRANSLATE) $(OBJDIR)/$*.br
$(OBJDIR)/%.cpp: %.br
	$(TRANSLATE) $<
$(OBJDIR)/%.hpp: %.brhi
	$(PREPROCESS) $(OBJDIR)/$*.brh && $(TRANSLATE) $(OBJDIR)/$*.brh
$(OBJDIR)/%.hpp: %.brh
	$(TRANSLATE) $<

-include $(OBJS:.o=.d)
.PRECIOUS: $(OBJDIR)/%.cpp $(OBJDIR)/%.hpp
.PHONY: all release run regression clean $(SUBDIRS)
